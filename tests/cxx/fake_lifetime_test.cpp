// Who owns what. The fake driver fails any test that leaves one of its objects behind.
#include "support.hpp"

extern "C" {
#include "fake/fake.h"
}

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <thread>

namespace {

constexpr const char *source = "kernel void touch(global int *x) {}";

// Its count of owners shows whether a function that captured it has been destroyed.
using witness = std::shared_ptr<int>;

} // namespace

static_assert(sizeof(oclet::buffer<float>) == sizeof(void *));
static_assert(std::is_nothrow_move_constructible_v<oclet::queue> && std::is_nothrow_move_assignable_v<oclet::queue>);
static_assert(!std::is_copy_constructible_v<oclet::event_list>);

TEST(handles_may_be_destroyed_in_any_order_with_work_in_flight) {
    fake_add_kernel("touch", "global int *x", nullptr);
    for (int round = 0; round < 100; round++) {
        oclet::context ctx;
        oclet::queue q{ctx};
        auto program = oclet::program::from_source(ctx, source);
        oclet::kernel touch = program["touch"];
        oclet::buffer<int> x{ctx, 64}, mapped{ctx, 4};
        oclet::buffer<int> view = x.view(0, 8);
        oclet::host_block<int> block{ctx, 8};
        auto mapping = q.map(mapped);
        q.run(touch, x.size(), x);
        q.read_async(view, block);
        oclet::event done = q.marker();

        std::vector<std::function<void()>> ends{
            [&] { oclet_release(ctx.release()); },
            [&] { q = {}; },
            [&] { program = {}; },
            [&] { touch = {}; },
            [&] { x = {}; },
            [&] { mapped = {}; },
            [&] { view = {}; },
            [&] { block = {}; },
            [&] { mapping = {}; },
            [&] { done = {}; },
        };
        for (size_t left = ends.size(); left > 0; left--) {
            assert_true(fake_live_objects() > 0);
            std::swap(ends[test_random_below(left)], ends[left - 1]);
            ends[left - 1]();
        }
        assert_int_equal(fake_live_objects(), 0);
    }
}

TEST(objects_work_after_the_handles_that_they_came_from_are_gone) {
    fake_add_kernel("touch", "global int *x", [](const fake_launch *launch) { *(int *)launch->arguments[0] = 7; });
    const oclet::queue q{oclet::context{}};
    oclet_context *ctx = oclet_context_of(q);
    const oclet::kernel touch = oclet::program::from_source(ctx, source)["touch"];
    const auto first = oclet::buffer<int>{ctx, 4}.view(0, 1);
    q.run(touch, 1, first);
    assert_elements(first, 7);
}

TEST(a_copy_shares_the_object_and_a_move_leaves_an_empty_handle) {
    const oclet::context ctx;
    const oclet::queue q{ctx};
    oclet::buffer<int> first{ctx, 2, {.label = "counts"}}, copy = first, &same = copy;
    copy = same;
    assert_true(copy == first);
    assert_string_equal(copy.label(), "counts");
    const oclet::buffer<int> moved = std::move(first);
    q.fill(moved, 3);
    assert_elements(copy, 3, 3);

    // NOLINTBEGIN(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
    assert_null(first.get());
    assert_true(first.empty());
    assert_invalid(q.fill(first, 1), "the buffer");
    assert_invalid(first.shape(), "moved from");
    // NOLINTEND(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
}

TEST(pointers_from_c_are_taken_or_shared_and_their_type_is_checked) {
    const oclet::context ctx;
    const oclet_buffer_desc floats{.type = OCLET_FLOAT, .count = 3}, nothing{};
    const oclet::buffer<float> taken{oclet::take, oclet_buffer_create(ctx, &floats)};
    assert_int_equal((oclet::buffer<float>{oclet::share, taken}.size()), 3);
    assert_invalid(oclet::buffer<int>(oclet::take, oclet_buffer_create(ctx, &floats)), "holds float");
    assert_invalid(oclet::buffer<float>(oclet::take, oclet_buffer_create(ctx, &nothing)), "give a type");
    assert_invalid(oclet::host_block<int>(oclet::share, oclet::host_block<double>(ctx, 1)), "holds double");
    assert_int_equal(oclet::buffer<cl_uchar>::adopt(ctx, oclet_buffer_handle(taken)).size(), 12);
    assert_int_equal(oclet_context_live_objects(ctx, nullptr, 0), 1);
}

TEST(any_handle_passes_to_the_c_api) {
    fake_add_kernel("touch", "global int *x", [](const fake_launch *launch) { *(int *)launch->arguments[0] = 7; });
    const oclet::context ctx;
    const oclet::queue q{ctx};
    const oclet::buffer<int> x{ctx, 1};
    assert_ok(oclet_run(q, oclet::program::from_source(ctx, source)["touch"], OCLET_RANGE(1), x));
    int value = 0;
    assert_ok(oclet_read(q, x, 0, 1, &value, nullptr));
    assert_int_equal(value, 7);
    assert_string_equal(oclet_kind(x), "buffer");
    assert_ptr_equal(OCLET_INPUT("x", x).value.buffer, x.get());
    assert_invalid(oclet::check(oclet_read(q, x, 1, 1, &value, nullptr)), "offset 1");
}

TEST(an_exception_has_the_drivers_code_and_no_later_one_quotes_it) {
    const oclet::context ctx;
    fake_fail_call(nullptr, 1, CL_INVALID_DEVICE, false);
    cl_int code = CL_SUCCESS;
    try {
        const oclet::queue q{ctx};
    } catch (const oclet::error &thrown) {
        code = thrown.cl_code();
    }
    assert_int_equal(code, CL_INVALID_DEVICE);
    assert_int_equal(oclet_last_error()->status, OCLET_OK);
}

TEST(a_context_is_on_the_chosen_device) {
    fake_add_platform({});
    fake_add_device({.name = "fast", .id = 1});
    fake_add_device({.name = "slow", .type = CL_DEVICE_TYPE_CPU, .id = 2});
    assert_string_equal(oclet::queue{oclet::context{}}.device().name, "fast");
    assert_string_equal(oclet::queue{oclet::context({.filter = {.selector = "cpu"}})}.device().name, "slow");
    const oclet::context named{{.label = "both", .every_match = true}};
    assert_int_equal(named.info().device_count, 2);
    assert_string_equal(oclet::queue(named, {.device_index = 1}).device().name, "slow");
    const auto devices = oclet::devices();
    assert_int_equal(devices.size(), 2);
    assert_string_equal(oclet::queue{oclet::context{devices[1]}}.device().name, "slow");
    assert_throws(oclet::devices({.images = true}), OCLET_ERROR_NOT_FOUND, "image");
}

TEST(each_kind_of_function_runs_once_and_is_then_destroyed) {
    fake_add_kernel("touch", "global int *x", nullptr);
    const witness alive = std::make_shared<int>();
    std::atomic<int> calls = 0;
    {
        const oclet::context ctx;
        const oclet::queue q{ctx};
        const auto ended = [&calls, alive](const oclet::error *failure) { calls += !failure; };
        q.marker().on_end(ended);
        oclet::event_list{q.marker(), q.marker()}.on_end(ended);
        q.run_on_host([&calls, alive, only_moves = oclet::event_list{}] { calls += only_moves.empty(); });
        oclet::buffer<int>{ctx, 1}.on_destroy([&calls, alive] { calls++; });
        oclet::program::start(ctx, {.source = source}, [&calls, alive](const oclet::program &built, auto *failure) {
            calls += !failure && built["touch"];
        }).wait();
    }
    assert_int_equal(calls, 5);
    assert_int_equal(alive.use_count(), 1);
}

TEST(a_function_may_hold_the_last_handles) {
    for (const bool is_command : {false, true}) {
        std::atomic<bool> alone = false;
        {
            const oclet::queue q{oclet::context{}};
            const auto outlast = [q, &alone](auto...) {
                while (!alone)
                    std::this_thread::yield();
            };
            if (is_command)
                q.run_on_host(outlast);
            else
                q.marker().on_end(outlast);
            q.flush();
        }
        assert_true(fake_live_objects() > 0);
        alone = true;
        while (fake_live_objects() > 0)
            std::this_thread::yield();
    }
}

TEST(a_function_that_is_refused_is_destroyed_and_never_runs) {
    const witness alive = std::make_shared<int>();
    const auto count = [alive](auto &&...) { ++*alive; };
    assert_invalid(oclet::event_list{}.on_end(count), "no event");
    assert_invalid(oclet::queue{}.run_on_host(count), "the queue");
    assert_invalid(oclet::buffer<int>{}.on_destroy(count), "the buffer");
    assert_invalid(oclet::program::start(oclet::context{}, {}, count), "source");
    assert_int_equal(*alive, 0);
    assert_int_equal(alive.use_count(), 2);
}

TEST(a_failure_reaches_callbacks_and_skips_host_functions) {
    const witness alive = std::make_shared<int>();
    std::string told, build_log;
    {
        const oclet::context ctx;
        const oclet::queue q{ctx};
        const oclet::user_event gate{ctx};
        oclet::event_list events{gate};
        q.run_on_host([alive] { ++*alive; }, {.sync = {.wait = &events, .signal = &events}});
        events[1].on_end([&](const oclet::error *failure) { told = failure ? failure->what() : ""; });
        assert_false(events.wait_for(0));
        assert_false(events[1].wait_for(0) || events[1].poll());
        gate.fail("no more input");
        assert_throws(events[1].wait(), OCLET_ERROR_CANCELLED, "no more input");
        assert_invalid(events[2], "no event 2 in a list of 2");

        const auto broken = oclet::program::start(
            ctx, {.source = "#error typo"}, [&](auto &, auto *failure) { build_log = failure ? failure->what() : ""; });
        assert_throws(broken.wait(), OCLET_ERROR_BUILD, "typo");
    }
    assert_non_null(strstr(told.c_str(), "no more input"));
    assert_non_null(strstr(build_log.c_str(), "typo"));
    assert_int_equal(*alive, 0);
    assert_int_equal(alive.use_count(), 1);
}

TEST(what_a_host_function_throws_fails_its_command) {
    const oclet::context ctx;
    const oclet::queue q{ctx};
    q.run_on_host([] { throw std::out_of_range{"100% of %s"}; });
    assert_throws(q.finish(), OCLET_ERROR_CANCELLED, "threw: 100% of %s");
    q.run_on_host([] { throw 1; });
    assert_throws(q.finish(), OCLET_ERROR_CANCELLED, "threw an exception");
    q.run_on_host([&] { oclet::program::from_file(ctx, "no such file.cl"); });
    assert_throws(q.finish(), OCLET_ERROR_NOT_FOUND, "no such file.cl");
}

TEST(a_host_function_is_ordered_by_the_memory_that_it_lists) {
    const oclet::context ctx;
    const oclet::queue q{ctx}, other{ctx};
    const oclet::buffer<int> x{ctx, std::array{1, 2}};
    const oclet::host_block<int> block{ctx, 2};
    q.read_async(x, block);
    other.run_on_host([block] { std::ranges::reverse(block.acquire()); }, {.writes = {block}});
    q.write_async(x, block);
    assert_elements(x, 2, 1);
}

TEST(a_list_of_events_moves) {
    const oclet::queue q{oclet::context{}};
    oclet::event_list first{q.marker()}, second{q.marker(), q.marker()};
    first = std::move(second);
    assert_int_equal(first.size(), 2);
    assert_true(second.empty()); // NOLINT(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
    q.barrier({.wait = &first, .signal = &first});
    assert_true(q.marker(first).wait_for(OCLET_FOREVER));
    assert_int_equal(oclet_event_command(first[2]), OCLET_COMMAND_BARRIER);
}
