/* The processor time that the C++ compiler takes over one small program, written for each of three interfaces. */
#include "bench.h"

#include <sys/resource.h>

enum { ROUNDS = 3 };

static double seconds_of_children(void) {
    struct rusage used;
    MUST(getrusage(RUSAGE_CHILDREN, &used));
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           1e-6 * (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
}

static double time_compiler(const char *path, const char *level) {
    static const char headers[] = PROJECT_FOLDER "/include";
    double before = seconds_of_children();
    bench_run_program((const char *[]){CXX_PATH, "-std=c++20", level, "-I", headers, "-idirafter", OPENCL_HEADERS,
                                       "-idirafter", BOOST_HEADERS, "-S", "-o", "-", path, NULL});
    return seconds_of_children() - before;
}

BENCH(cxx_compiling) {
    static const char *const levels[] = {"-O0", "-O2"};
    static const char *const paths[] = {PROJECT_FOLDER "/bench/cxx/scale.cc",
                                        PROJECT_FOLDER "/bench/cxx/scale_boost.cc",
                                        PROJECT_FOLDER "/bench/cxx/scale_plain.cc"};
    bench_contender contenders[] = {{"oclet.hpp"}, {"Boost.Compute"}, {"oclet.h", .for_scale = true}};
    for (size_t level = 0; level < COUNT_OF(levels); level++) {
        double samples[COUNT_OF(paths)][ROUNDS];
        for (size_t round = 0; round < ROUNDS; round++)
            for (size_t i = 0; i < COUNT_OF(paths); i++)
                samples[i][round] = time_compiler(paths[i], levels[level]);
        for (size_t i = 0; i < COUNT_OF(paths); i++)
            contenders[i].seconds = bench_median(samples[i], ROUNDS);
        bench_report(bench_title("a small program, %s", levels[level]), contenders, COUNT_OF(contenders), 1, 0);
    }
}
