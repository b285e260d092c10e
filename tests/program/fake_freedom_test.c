/* Which kernels could tell how their range is run. The fake compiles nothing, so thousands of programs are quick. */
#include "disguise.h"
#include "fake/fake.h"

#define KERNEL(body) "kernel void first(global int *out) { " body " }\n"
#define PLAIN KERNEL("out[get_global_id(0)] = 1;")
#define PASTING "#define J(a, b) a##b\n#define X(a, b) J(a, b)\n"
#define TILED "kernel void second(global int *out) { local int t[8]; barrier(0); }\n"

static void add_kernels(void) {
    fake_add_kernel("first", "global int *out", NULL);
    fake_add_kernel("second", "global int *out", NULL);
}

static const oclet_kernel_freedom *freedom_in(oclet_program *program, const char *kernel) {
    return oclet_kernel_get_freedom(MADE(oclet_program_kernel(program, kernel)));
}

static const oclet_kernel_freedom *judge(const char *source, const char *options) {
    return freedom_in(BUILD(.source = source, .options = options, .cache = {.off = true}), "first");
}

static void assert_level(const char *source, const char *options, oclet_freedom expected) {
    const oclet_kernel_freedom *found = judge(source, options);
    if (found->level != expected)
        fail_msg("the freedom is %d (%s), not %d, in:\n%s", found->level, found->obstacle, expected, source);
    assert_int_equal(found->obstacle == NULL, expected == OCLET_FREE);
}

// clang-format off
static const char *const group_calls[] = {
    "get_local_id(0)", "get_local_size(0)", "get_local_linear_id(0)", "get_group_id(0)", "get_num_groups(0)",
    "get_enqueued_local_size(0)", "barrier(0)", "work_group_barrier(0)", "work_group_any(0)", "sub_group_all(0)",
    "get_sub_group_id(0)", "get_max_sub_group_size(0)", "get_num_sub_groups(0)", "async_work_group_copy(0)",
    "wait_group_events(0)", "enqueue_kernel(0)", "intel_sub_group_shuffle(0)", "arm_get_core_id(0)", "to_local(0)",
    "__builtin_amdgcn_workitem_id_x(0)", "__nvvm_read_ptx_sreg_tid_x(0)", "_Z12get_local_idj(0)", "asm(0)", "__asm__(0)",
};
static const char *const range_calls[] = {"get_global_size(0)", "get_global_offset(0)", "get_global_linear_id(0)"};
static const char *const harmless_calls[] = {"get_global_id(0)", "get_work_dim(0)", "atomic_inc(0)", "mem_fence(0)"};
// clang-format on

static const char *pick_call(oclet_freedom level, size_t turn) {
    return level == OCLET_NOT_FREE ? group_calls[turn % COUNT_OF(group_calls)]
           : level == OCLET_FREE   ? harmless_calls[turn % COUNT_OF(harmless_calls)]
                                   : range_calls[turn % COUNT_OF(range_calls)];
}

TEST(no_disguise_hides_a_telling_name_and_no_neighbour_counts) {
    add_kernels();
    for (size_t i = 0; i < 1500; i++) {
        const oclet_freedom levels[] = {(oclet_freedom)(i % 3), (oclet_freedom)test_random_below(3)};
        const char *names[] = {i % 2 ? "first" : "second", i % 2 ? "second" : "first"};
        disguised text = disguised_begin();
        for (size_t k = 0; k < 2; k++)
            disguised_add_kernel(&text, names[k], pick_call(levels[k], i / 3 + k));
        oclet_program *program = disguised_build(&text);
        for (size_t k = 0; k < 2; k++) {
            const oclet_kernel_freedom *found = freedom_in(program, names[k]);
            if (found->level != levels[k])
                fail_msg("%s has freedom %d (%s), not %d, with %s in:\n%s", names[k], found->level, found->obstacle,
                         levels[k], text.options, text.source);
        }
        oclet_release(program);
    }
}

TEST(other_ways_of_telling_are_seen_and_in_doubt_a_kernel_is_not_free) {
    // clang-format off
    static const char *const sources[] = {
        "kernel void first(local int *out) {}",
        KERNEL("__local int x;"),
        KERNEL("int __attribute__((address_space(3))) x;"),
        KERNEL("atomic_load_explicit(out, 0, get_local_id(0));"),
        "__attribute__((reqd_work_group_size(8, 1, 1))) " PLAIN,
        "typedef local int shared[4], *pointer;\n" KERNEL("pointer p;"),
        "typedef local int (shared);\n" KERNEL("shared x;"),
        "int (odd)(void) { return get_local_id(0); }\n" KERNEL("odd();"),
        "int old(a) int a; { return get_local_id(a); }\nvoid other() {}\n" KERNEL("old(0);"),
        "int (*rows(void))[2] { barrier(0); }\n" KERNEL("rows();"),
        "size_t id(uint) __asm__(\"_Z12get_local_idj\");\n" KERNEL("id(0);"),
        "void wait() { barrier(0); }\nvoid other() __attribute__((alias(\"wait\")));\n" KERNEL("other();"),
        "void wait(int *x) { barrier(0); }\n" KERNEL("int x __attribute__((cleanup(wait)));"),
        "void wait() { barrier(0); }\n" KERNEL("_Generic(1, int: wait, default: abs)();"),
        "int (^const id)(void) = ^{ return (int)get_local_id(0); };\n" KERNEL("id();"),
        "int (lane(void)) { return get_local_id(0); }\n" KERNEL("lane();"),
        "int (*const (lanes)(void)) { barrier(0); }\n" KERNEL("lanes();"),
        PASTING "#define ID_1 get_local_id\n#define ID_cl_khr_fp64 get_global_id\n" KERNEL("X(ID_, cl_khr_fp64)(0);"),
        PASTING "#define ON_1 1\n#define ON_cl_khr_fp64 0\n#if X(ON_, cl_khr_fp64)\n#define abs barrier\n#endif\n" KERNEL("abs(0);"),
        PASTING "#define MAKE_1 void wait() { barrier(0); }\nX(MAKE_, cl_khr_fp64);\n" KERNEL("wait();"),
        PASTING "void my_cl_max() { barrier(0); }\n" KERNEL("X(my, max)();"),
        "void _cl_step() { barrier(0); }\n" KERNEL("step();"),
        "#ifndef barrier\n#define barrier(x)\n#endif\n" KERNEL("barrier(0);"),
        "_Pragma(\"once\")\n" PLAIN,
        "#define END(x) } void wait() { barrier(0);\nvoid other() { END(\n#if 1\n#endif\n) }\n" KERNEL("wait();"),
        TILED KERNEL("second(out);"),
        TILED KERNEL("((second))(out);"),
        "#ifndef __kernel\n#define __kernel\n#define barrier(x)\n#endif\n" KERNEL("barrier(0);"),
        "#ifdef NEVER\n#define local_id global_id\n#endif\n#define J(a, b) a##b\n#define X(a, b) J(a, b)\n" KERNEL("X(get_, local_id)(0);"),
        PASTING "void wait8() { barrier(0); }\n" KERNEL("X(wait, CHAR_BIT)();"),
        "#define F barrier\n#pragma push_macro(\"F\")\n#undef F\n#define F abs\n#pragma pop_macro(\"F\")\n" KERNEL("F(0);"),
        "#define CALL(f) f(0)\n#define OPEN CALL(\n" KERNEL("OPEN barrier);"),
        "#define F(a, b) a##b(0)\n" KERNEL("F(bar,\n#if 1\nrier\n#endif\n);"),
        "#if -1 > 0u\n#define F barrier\n#else\n#define F abs\n#endif\n" KERNEL("F(0);"),
        "#if 1 << 63 > 0\n#define F barrier\n#else\n#define F abs\n#endif\n" KERNEL("F(0);"),
        "#if 0\n#elif 0\n#elifndef A\n#define abs barrier\n#endif\n" KERNEL("abs(0);"),
        "void \xc3\xa9() { barrier(0); }\n" KERNEL("\xc3\xa9();"),
        "void \\u00e9() { barrier(0); }\n" KERNEL("\\u00e9();"),
        "void wait() <% barrier(0); %>\n" KERNEL("wait();"),
        "?\?=define abs barrier\n" KERNEL("abs(0);"),
        KERNEL("get_lo\\ \r\ncal_id(0);"),
        KERNEL("char c = '\"'; get_local_id(0); char d = '\"';"),
        KERNEL("const char *s = \"/*\"; get_local_id(0); /* */"),
        "kernel void first(global int *out) {\n#ifdef A\n} void other() {\n#else\nif (1) {\n#endif\nbarrier(0);\n#ifndef A\n}\n#endif\n}",
        "// first is made by something that cannot be seen",
    };
    // clang-format on
    add_kernels();
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_level(sources[i], NULL, OCLET_NOT_FREE);
    assert_level(KERNEL("SPACE int x;"), "-D SPACE=\"local\"", OCLET_NOT_FREE);
    assert_level(KERNEL("abs(0);"), "-DA=\"1 -Dabs=barrier -DB=\"", OCLET_NOT_FREE);
    assert_level(PLAIN, "-cl-std=CLC++", OCLET_NOT_FREE);
    assert_level(PLAIN, "-imacros hidden.h", OCLET_NOT_FREE);
    setenv("POCL_EXTRA_BUILD_FLAGS", "-Dget_global_id=get_local_id", 1);
    assert_level(PLAIN, NULL, OCLET_NOT_FREE);
}

TEST(what_a_kernel_cannot_reach_does_not_count) {
    // clang-format off
    static const char *const sources[] = {
        TILED PLAIN,
        "int img_index() {}\nint get_local_mean() {}\n" KERNEL("int __x, _num_rows = img_index() + get_local_mean();"),
        "void tiled(global char2 (*rows)[6]) { barrier(0); }\n" KERNEL("(char2)(1);"),
        PASTING "#define F(a) a\nvoid other() { F(\n#if 1\n1\n#endif\n); X(id_, cl_khr_fp64); }\n" PLAIN,
        TILED KERNEL("int second = 1, barrier = 2, work_group_size = second * abs(barrier);"),
        "// local barrier\n" KERNEL("/* get_local_id(0) */ printf(\"local ## \\\" asm\");"),
        "#define J(a, b) a##b\n" KERNEL("J(float, 4) a, s, m; J(get_, global_id)(0);"),
        "#define UNUSED barrier(0)\nvoid wait(local int *out, int n);\nvoid wait(local int *out, int n) { UNUSED; }\n" PLAIN,
        "typedef struct __attribute__((packed)) tile { local int *out; } tile;\nconstant int table[] = {1, (2)};\n" PLAIN,
        "#define MAKE(name, what) kernel void name(global int *out) { what(0); }\nMAKE(second, barrier) MAKE(first, get_global_id)",
        "#ifdef cl_khr_fp64\n#define MAKE(name) kernel void name(local int *out) {}\n#endif\n#ifdef cl_khr_fp64\nMAKE(second)\n#endif\n" PLAIN,
        "#ifdef cl_khr_fp64\n#define REAL double\n#else\n#define REAL float\n#endif\n#define J(a, b) a##b\n#define X(a, b) J(a, b)\n"
        "REAL sum(local REAL *x) { return *x; }\n" KERNEL("X(convert_, REAL)((float)1);"),
        TILED "#ifdef A\nkernel void first(global int *out, int a) {\n#else\nkernel void first(global int *out) {\n#endif\n}",
        "#if 0\n#define abs barrier\n#elif TILES > 1 && defined(ANYTHING)\n#define abs barrier\n#endif\n" KERNEL("abs(0);"),
        "#ifndef __OPENCL_VERSION__\n#define abs barrier\n#endif\n#ifdef __CUDACC__\n#define kernel __global__\n#endif\n" KERNEL("abs(0);"),
        PASTING "typedef char X(check, __LINE__)[1];\n" TILED PLAIN,
        "#define abs(x) abs(x + 1)\n#define SAY(f, ...) printf(f, ##__VA_ARGS__)\n" TILED KERNEL("SAY(\"\"); SAY(\"\", abs(abs(1)));"),
        "kernel void first(global int *out) {\n#ifdef A\nif (1) {\n#endif\n#ifdef A\n}\n#endif\n}",
    };
    // clang-format on
    add_kernels();
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_level(sources[i], "-D TILES=1 -cl-mad-enable", OCLET_FREE);
}

TEST(the_obstacle_is_named_with_its_line_and_is_kept_by_the_cache_and_by_saving) {
    add_kernels();
    unsetenv("OCLET_CACHE");
    const oclet_program_desc desc = {
        .sources = LIST(oclet_source, {"main.cl", "#include <ids.h>\n\n" KERNEL("LANE;") "kernel void second() {\n"
                                                                                         "    get_global_size(0);\n}"}),
        .headers = LIST(oclet_source, {"ids.h", "// ids\n#define LANE \\\n    get_local_id(0)\n"}),
        .cache = {.folder = test_path("cache")}};
    oclet_program *fresh = MADE(oclet_program_build(test_context(), &desc));
    assert_ok(oclet_program_save(fresh, test_path("saved"), &(oclet_save_desc){.without_source = true}));
    oclet_program *programs[] = {fresh, oclet_program_build(test_context(), &desc),
                                 oclet_program_load(test_context(), test_path("saved"))};
    assert_origin(programs[1], OCLET_FROM_CACHE);
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        assert_string_equal(freedom_in(programs[i], "first")->obstacle, "ids.h:3 uses get_local_id");
        assert_string_equal(freedom_in(programs[i], "second")->obstacle, "main.cl:5 uses get_global_size");
        assert_int_equal(freedom_in(programs[i], "second")->level, OCLET_FREE_TO_REGROUP);
    }
    oclet_bytes binary;
    assert_ok(oclet_program_binary(BUILD(.source = PLAIN, .cache = {.off = true}), 0, &binary));
    assert_string_equal(freedom_in(BUILD(.binaries = &binary, 1), "first")->obstacle, "its OpenCL C is not known");
}

TEST(macros_that_explode_are_given_up_on) {
    add_kernels();
    const char *doubling = "#define A0 x x\n", *forking = "", *defaults = "", *nested = "1", *all = "";
    for (int i = 1; i <= 200; i++) {
        doubling = test_print("%s#define A%d A%d A%d\n", doubling, i, i - 1, i - 1);
        forking = test_print("%s#ifdef C%d\n#define B%d 1\n#endif\n", forking, i, i);
        defaults = test_print("%s#ifndef B%d\n#define B%d 1\n#endif\n", defaults, i, i);
        all = test_print("%s + B%d", all, i);
        nested = test_print("F(%s)", nested);
    }
    assert_mentions(judge(test_print("%s" KERNEL("A200;"), doubling), NULL)->obstacle, "<source>:202 has macros");
    assert_mentions(judge(test_print("%s#define ALL %s\n" KERNEL("ALL;"), forking, all), NULL)->obstacle, "too many");
    assert_level(test_print("%s#define ALL %s\nvoid other() { ALL; }\n" PLAIN, forking, all), NULL, OCLET_FREE);
    assert_level(test_print("%s#define ALL %s\n" KERNEL("ALL;"), defaults, all), NULL, OCLET_FREE);
    assert_mentions(judge(test_print("#define F(x) x\n" KERNEL("%s;"), nested), NULL)->obstacle, "too deep");
}
