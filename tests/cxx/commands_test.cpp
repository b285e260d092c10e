// Element types, transfers, views, launches and images, on a real driver.
#include "support.hpp"

#include <algorithm>
#include <array>
#include <complex>
#include <list>
#include <numeric>

namespace {

struct color {
    float r, g, b, a;
};
struct pair {
    int first;
    float second;
};
struct large {
    int items[100];
};
enum class level : short { low = -1, high = 1 };

} // namespace

template <> inline constexpr oclet_type oclet::type_of<color> = OCLET_FLOAT4;

static_assert(oclet::type_of<uint64_t> == OCLET_ULONG && oclet::type_of<cl_half4> == OCLET_HALF4);
static_assert(oclet::type_of<level> == OCLET_SHORT && oclet::type_of<std::byte> == OCLET_UCHAR);
static_assert(oclet::type_of<std::complex<double>> == OCLET_DOUBLE2 && oclet::type_of<pair> == OCLET_STRUCT);
static_assert(oclet::type_of<oclet::vec3<short>> == OCLET_SHORT3 && sizeof(oclet::vec3<short>) == 8);
static_assert(!oclet::element<std::string> && !oclet::element<float *> && !oclet::element<const int>);
static_assert(!oclet::element<bool> && !oclet::element<long double> && !oclet::element<float[4]>);
static_assert(std::ranges::contiguous_range<oclet::mapping<int>>);

TEST(any_range_goes_in_and_a_contiguous_one_takes_what_comes_out) {
    const oclet::context ctx;
    const oclet::queue q{ctx};
    const int plain[] = {1, 2, 3, 4};
    const oclet::buffer x{ctx, plain};
    assert_elements(x, 1, 2, 3, 4);
    assert_elements(oclet::buffer(ctx, std::list{5, 6}, {.label = "listed"}), 5, 6);
    assert_elements(oclet::buffer<int>(ctx, 2), 0, 0);

    q.write(x, {7, 8}, 1);
    q.write(x, std::span{plain}.first(1), 3);
    std::array<int, 3> tail{};
    q.read(x, tail, 1);
    assert_true((tail == std::array{7, 8, 1}));
    q.read(x, std::span{tail}.last(1));
    q.copy(x, x.view(0, 2), 2);
    assert_elements(x, 1, 7, 1, 7);
    assert_invalid(q.read(x, tail, 2), "3 elements from offset 2");
    assert_invalid(q.write(x, std::vector<int>(5)), "has 4");
    assert_invalid(oclet::buffer<int>(ctx, SIZE_MAX), "negative");
}

TEST(empty_ranges_are_valid_but_do_not_pass_for_data) {
    const oclet::context ctx;
    const oclet::queue q{ctx};
    const std::vector<pair> one(1);
    const auto none = std::span{one}.first(0);
    const oclet::buffer empty{ctx, none};
    q.write(empty, none);
    q.fill(empty, {1, 2});
    assert_true(q.read(empty).empty() && q.map(empty).size() == 0);
    assert_true(oclet::host_block<int>(ctx, 0).acquire().empty());
    assert_true(oclet::buffer(ctx, {0, 3}, none).shape() == oclet::shape(0, 3));
    assert_invalid(oclet::buffer(ctx, {2, 3}, none), "the data is empty");
    assert_invalid(oclet::buffer(ctx, {2, 3}, one), "count");
}

TEST(counts_and_indices_may_be_signed) {
    const oclet::context ctx;
    const oclet::queue q{ctx};
    int count = 3;
    const oclet::buffer<int> x{ctx, count};
    const oclet::host_block<int> block{ctx, count};
    assert_int_equal(block.size(), 3);
    q.map(x)[std::ptrdiff_t{1}] = 7;
    assert_elements(x, 0, 7, 0);
    assert_invalid(oclet::buffer<int>(ctx, -count), "negative");
}

TEST(views_agree_with_the_hosts_own_indexing) {
    const oclet::context ctx;
    const oclet::queue q{ctx};
    for (int round = 0; round < 10; round++) {
        const size_t rows = 1 + test_random_below(5), columns = 1 + test_random_below(5);
        std::vector<size_t> items(rows * columns), turned;
        std::iota(items.begin(), items.end(), size_t{0});
        for (size_t column = columns; column-- > 0;)
            for (size_t row = 0; row < rows; row++)
                turned.push_back(items[row * columns + column]);
        const oclet::buffer x{ctx, {rows, columns}, items};
        const auto view = x.transpose().slice(0, columns - 1, columns, -1);
        assert_true(view.shape() == oclet::shape(columns, rows));
        assert_true(q.read(view) == turned);
        assert_true(oclet::buffer<size_t>(ctx, view.shape()).shape() == view.shape());
    }
    const oclet::buffer x{ctx, std::array{1.0f, 2.0f}};
    assert_elements(x.reshape({2, 1}).broadcast({2, 2}).transpose({1, 0}), 1, 2, 1, 2);
    assert_elements(x.as<uint32_t>(), 0x3f800000, 0x40000000);
    assert_elements(x.as<std::complex<float>>(), {1, 2});
    assert_invalid(x.as<color>(), "do not divide");
    assert_invalid(oclet::shape(std::vector<size_t>(9)), "at most 8 axes");
}

TEST(a_mapping_lasts_as_long_as_its_last_copy) {
    const oclet::context ctx;
    const oclet::queue q{ctx};
    const oclet::buffer<int> x{ctx, 3};
    auto mapped = q.map(x);
    std::iota(mapped.begin(), mapped.end(), 4);
    auto copy = std::exchange(mapped, {});
    assert_true(mapped.begin() == mapped.end());
    copy[0] = 9;
    assert_invalid(q.fill(x, 0), "mapped");
    copy = {};
    assert_true(std::ranges::equal(q.map_to_read(x), std::array{9, 5, 6}));

    const oclet::host_block<int> block{ctx, 2};
    q.copy(block.buffer_over(), x.view(1, 2));
    assert_true(std::ranges::equal(block.acquire(), std::array{5, 6}));
}

TEST(a_launch_takes_every_kind_of_argument) {
    const oclet::context ctx;
    const oclet::queue q{ctx};
    const auto program = oclet::program::from_source(ctx, R"(
        typedef struct { int first; float second; } pair;
        typedef struct { int items[100]; } large;
        kernel void all(global float *out, global const float3 *points, global const half *halves, global int *none,
                        local int *scratch, float number, float from_half, short level, uchar flag, float2 complex,
                        float3 point, float4 color, int2 array, pair small, large big) {
            scratch[1] = 3;
            const float seen[] = {points[1].z, vload_half(0, halves), !none, scratch[1], number, from_half, level, flag,
                                  complex.y, point.z, color.w, array.y, small.second, big.items[99], FROM_OPTIONS};
            for (int i = 0; i < 15; i++)
                out[i] = seen[i];
        })",
                                                     {.options = "-D FROM_OPTIONS=14"});
    const oclet::buffer<float> out{ctx, 15};
    const oclet::buffer points{ctx, std::vector<oclet::vec3<float>>{{1, 2, 3}, {4, 5, 6}}};
    const oclet::buffer halves{ctx, std::array{oclet::half{0.25}}};
    large big{};
    big.items[99] = 13;
    const auto run = [&](const auto &first, auto number) {
        q.run(program["all"], 1, first, points, halves, nullptr, oclet::local(2), number, oclet::half{-1.5}, level::low,
              true, std::complex{7.0, 8.0}, oclet::vec3<int>{0, 0, 9}, color{0, 0, 0, 10}, std::array{0, 11},
              pair{0, 12}, big);
    };
    run(out, 2);
    assert_elements(out, 6, 0.25, 1, 3, 2, -1.5, -1, 1, 8, 9, 10, 11, 12, 13, 14);
    assert_invalid(run(out.as<int>(), 2), "holds int");
    assert_invalid(run(out, 1e300), "number");
    assert_throws(program[std::string{"none"}], OCLET_ERROR_NOT_FOUND, "all");
    assert_int_equal(program["all"].signature().parameter_count, 15);
    assert_true(program["all"].limits().max_group_size > 0);
    assert_invalid(program["all"].limits(99), "no such device");
}

TEST(a_range_carries_its_options_and_events) {
    const oclet::context ctx;
    const oclet::queue q{ctx, {.profiling = true}};
    const std::string saved = test_folder() + std::string{"/saved"};
    oclet::program::from_source(ctx, R"(kernel void place(global int *out) {
        size_t x = get_global_id(0), y = get_global_id(1);
        out[2 * y + x] = 10 * y + x + 100 * get_local_size(0);
    })")
        .save(saved);
    const oclet::buffer<int> out{ctx, oclet::shape{3, 2}};
    const oclet::user_event gate{ctx};
    oclet::event_list events{gate};
    const auto items = oclet::range{2, 2}.with({.local = {2, 1}, .offset = {0, 1}}, {&events, &events});
    q.run(oclet::program::from_file(ctx, saved)["place"], items, out);
    assert_false(events[1].poll());
    gate.complete();
    assert_elements(out, 0, 0, 210, 211, 220, 221);
    assert_true(events[1].times().ended >= events[1].times().started);
}

TEST(a_failed_build_throws_the_compilers_log) {
    assert_throws(oclet::program::from_source(test_context(), "kernel void k() { misspelt; }"), OCLET_ERROR_BUILD,
                  "misspelt");
}

TEST(pixels_move_between_ranges_images_and_buffers) {
    skip_unless(test_device()->images, "the device has no images");
    const oclet::context ctx;
    const oclet::queue q{ctx};
    const oclet_image_desc grey{OCLET_SIZE(3, 2), .format = {CL_R, CL_FLOAT}};
    const oclet::image first{ctx, grey, std::list<float>{1, 2, 3, 4, 5, 6}}, second{ctx, grey};
    assert_true(first.width() == 3 && first.height() == 2 && first.depth() == 1);
    q.fill(second, {9});
    q.copy(second, first, {OCLET_SIZE(2, 1), .origin = {1, 1}});
    q.write(second, std::array{7.0f}, {OCLET_SIZE(1, 1), .origin = {2, 1}});
    assert_true((q.read<float>(second) == std::vector<float>{5, 6, 9, 9, 9, 7}));

    const oclet::buffer<float> row{ctx, 3};
    q.copy(row, first, {OCLET_SIZE(3, 1)});
    q.copy(second, row, {OCLET_SIZE(3, 1), .origin = {0, 1}});
    const auto program = oclet::program::from_source(ctx, R"(
        kernel void pick(global float *out, read_only image2d_t image, sampler_t sampler) {
            out[get_global_id(0)] = read_imagef(image, sampler, (int2)(get_global_id(0) + 1, 1)).x;
        })");
    q.run(program["pick"], row.size(), row, second, oclet::sampler{ctx, {.addressing = OCLET_ADDRESS_BORDER}});
    assert_elements(row, 2, 3, 0);

    std::vector<float> five(5);
    assert_invalid(q.read(first, five), "has only 20");
    assert_invalid(q.read(first, std::span{five}.first(0)), "needs 24 bytes");
    assert_invalid(q.write(first, std::span{five}.first(0)), "needs 24 bytes");
    assert_invalid(oclet::image(ctx, grey, five), "has only 20");
    assert_invalid(oclet::image(ctx, grey, std::vector<float>{}), "the data is empty");
    assert_invalid(q.read<int>(first), "nothing is converted");
}
