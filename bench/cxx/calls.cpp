// Calls through <oclet/oclet.hpp> beside the same calls from C, on the same objects.
#include "calls_in_c.h"

#include <oclet/oclet.hpp>

namespace {

// Each contender is `repeats` calls, and then a wait.
template <class Call> struct repeated {
    const oclet::queue &q;
    size_t repeats;
    Call call;
};

template <class Call> void run(void *data) {
    const auto &job = *static_cast<repeated<Call> *>(data);
    for (size_t i = 0; i < job.repeats; i++)
        job.call();
    job.q.finish();
}

void time_calls(const oclet::context &ctx, const oclet::kernel &add, size_t count, size_t repeats) {
    const oclet::queue q{ctx};
    std::vector<cl_uint> host(count, 1);
    const oclet::buffer<cl_uint> x{ctx, host}, y{ctx, count};
    const c_objects in_c{q, add, x, y, host.data(), count};

    // Both sides leave the same in `y`, which is checked by its last element.
    const auto compare = [&]<class Cxx, class C>(const char *name, size_t last, Cxx from_cxx, C from_c) {
        repeated<Cxx> cxx_job{q, repeats, from_cxx};
        repeated<C> c_job{q, repeats, from_c};
        bench_contender contenders[] = {{"C++", run<Cxx>, nullptr, &cxx_job}, {"C", run<C>, nullptr, &c_job}};
        for (const bench_contender &each : contenders) {
            q.fill(y, 0);
            each.run(each.data);
            REQUIRE(count == 0 || q.read(y).back() == last);
        }
        bench_time(contenders, std::size(contenders), 1);
        bench_report(bench_title("%s, %zu items", name, count), contenders, std::size(contenders),
                     static_cast<double>(repeats), 0);
    };
    compare(
        "launch", 4, [&] { q.run(add, x.size(), y, x, 3U); }, [&] { c_launch(&in_c); });
    if (count == 0)
        return;
    compare(
        "write", 1, [&] { q.write(y, host); }, [&] { c_write(&in_c); });
    compare(
        "read", 0, [&] { q.read(x, host); }, [&] { c_read(&in_c); });
    compare(
        "evaluate", 3,
        [&] {
            oclet::evaluate(q, {.out = y, .expression = "a * x + 1"}, {{"a", 2U}, {"x", x}});
        },
        [&] { c_evaluate(&in_c); });
    compare(
        "reduce", 0, [&] { REQUIRE(oclet::reduce<cl_ulong>(q, {.in = x}) == count); },
        [&] { REQUIRE(c_reduce(&in_c) == count); });
    compare(
        "scan", count - 1, [&] { oclet::scan(q, {.in = x, .out = y}); }, [&] { c_scan(&in_c); });
}

} // namespace

BENCH(cxx_calls) {
    const oclet::context ctx{oclet::share, bench_context()};
    const oclet::kernel add = oclet::program::from_source(ctx, R"(
        kernel void add(global uint *y, global const uint *x, uint a) { y[get_global_id(0)] = x[get_global_id(0)] + a; }
    )")["add"];
    time_calls(ctx, add, 0, 2000); // the driver has nothing to do, so any cost of the header's shows
    time_calls(ctx, add, 256, 100);
    time_calls(ctx, add, size_t{1} << 22, 1);
}
