// oclet::program_of. The generated header comes first here, and second in the example, as either order must do.
#include "shapes.cl.h"

#include "cxx/support.hpp"

#include <array>

namespace {

using shapes_program = oclet::program_of<shapes_kernels>;

template <class Buffer>
concept transforms = requires(shapes_program shapes, oclet::queue q, Buffer out) {
    shapes.transform(q, 1, out, {1, 2});
};
template <class Buffer>
concept reverses = requires(shapes_kernels kernels, oclet::queue q, Buffer values) {
    shapes_reverse(q, &kernels, OCLET_RANGE(1), values, 1);
};

struct like_a_pair {
    int a, b;
};

} // namespace

static_assert(transforms<oclet::buffer<shapes_Pair>> && transforms<oclet_buffer *>);
static_assert(!transforms<oclet::buffer<like_a_pair>> && !transforms<oclet::buffer<cl_int2>>);
static_assert(!transforms<oclet::image> && !transforms<oclet::host_block<shapes_Pair>>);
static_assert(reverses<oclet::buffer<int>> && reverses<oclet::handle<oclet_buffer>>);
static_assert(!reverses<oclet::buffer<float>> && !reverses<oclet::buffer<unsigned>>);

TEST(each_kernel_is_a_member_that_takes_typed_buffers) {
    const oclet::context ctx;
    const oclet::queue q{ctx};
    const shapes_program shapes{ctx};
    const oclet::buffer<shapes_Pair> out{ctx, 1};
    shapes.transform(q, out.size(), out, {1, 2});
    assert_elements(out.as<int>(), 12, 120);

    const oclet::buffer values{ctx, std::array{1, 2, 3, 4}};
    oclet::event_list done;
    shapes.reverse(q, oclet::range{4}.with({.local = {2}}, {.signal = &done}), values, 2);
    assert_int_equal(done.size(), 1);
    assert_elements(values, 2, 1, 4, 3);
    assert_invalid(shapes.reverse(q, 1, out.get(), 1), "structs");
}

TEST(it_shares_a_program_that_was_built_apart_and_fails_cleanly_once_moved_from) {
    const oclet::context ctx;
    const oclet::queue q{ctx};
    const oclet::buffer<shapes_Pair> out{ctx, 1};
    shapes_program first{oclet::program::start(ctx, shapes_kernels_desc())};
    shapes_program{std::move(first)}.transform(q, 1, out, {0, 0});
    assert_elements(out.as<int>(), 10, 100);
    oclet_clear_error(); // a device without halves lacks one of the kernels
    // NOLINTNEXTLINE(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
    assert_invalid(first.transform(q, 1, out, {0, 0}), "the kernel");
    assert_invalid(shapes_program{static_cast<oclet_context *>(nullptr)}, "the context");
}
