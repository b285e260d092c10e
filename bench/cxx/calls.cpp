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
    const auto compare = [&]<class Cxx>(const char *name, Cxx from_cxx, void (*c_call)(const c_objects *),
                                        size_t last) {
        const auto from_c = [&] { c_call(&in_c); };
        using C = decltype(from_c);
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
    const auto launch = [&] { q.run(add, x.size(), y, x, 3U); };
    const auto write = [&] { q.write(y, host); };
    const auto read = [&] { q.read(x, host); };
    const auto evaluate = [&] { oclet::evaluate(q, {.out = y, .expression = "a * x + 1"}, {{"a", 2U}, {"x", x}}); };
    const auto reduce = [&] { REQUIRE(oclet::reduce<cl_ulong>(q, {.in = x}) == count); };
    const auto scan = [&] { oclet::scan(q, {.in = x, .out = y}); };

    compare("launch", launch, c_launch, 4);
    if (count == 0)
        return;
    compare("write", write, c_write, 1);
    compare("read", read, c_read, 0);
    compare("evaluate", evaluate, c_evaluate, 3);
    compare("reduce", reduce, c_reduce, 0);
    compare("scan", scan, c_scan, count - 1);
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
