/* Includes, on a real compiler. */
#include "support/programs.h"

#include <unistd.h>

#define OWN_CACHE .cache = {.folder = test_path("cache")}
#define NO_CACHE .cache = {.off = true}

// Each header adds its digit if it is the right one of its name, and a 9 if it is not.
static const char *write_rival_headers(const char *first_line) {
    test_text_file("src/beside.h", "#define A 1\n#include \"sub/nested.h\"\n");
    test_text_file("src/sub/nested.h", "#include \"twin.h\"\n#include \"../up.h\"\n");
    test_text_file("src/sub/twin.h", "#define B 2\n");
    test_text_file("src/twin.h", "#define B 9\n");
    test_text_file("src/up.h", "#pragma once\nenum { C = 3 };\n");
    test_text_file("src/angled.h", "#define E 9\n");
    test_text_file("it's \"d\xc3\xa9j\xc3\xa0\" vu/beside.h", "#define A 9\n");
    test_text_file("it's \"d\xc3\xa9j\xc3\xa0\" vu/first.h", "#define D 4\n");
    test_text_file("second/first.h", "#define D 9\n");
    test_text_file("second/angled.h", "#define E 5\n");
    return test_text_file(
        "src/main.cl", test_print("%s#include \"beside.h\"\n#include \"up.h\"\n#include \"first.h\"\n"
                                  "#include <angled.h>\n#include \"lib/memory.h\"\n"
                                  "#define VALUE (((((A * 10 + B) * 10 + C) * 10 + D) * 10 + E) * 10 + F)\n" GET_VALUE,
                                  first_line));
}

static oclet_program *build_among_rivals(const char *path) {
    return BUILD(.path = path, OWN_CACHE,
                 .include_folders =
                     LIST(const char *, test_path("it's \"d\xc3\xa9j\xc3\xa0\" vu"), test_path("second")),
                 .headers = LIST(oclet_source, {"first.h", "#define D 9"}, {"./lib/memory.h", "#include \"inner.h\""},
                                 {"lib/inner.h", "#define F 6"}, {"inner.h", "#define F 9"}));
}

TEST(includes_look_beside_then_in_folders_then_in_memory) {
    const char *path = write_rival_headers("");
    assert_int_equal(test_value(build_among_rivals(path)), 123456);
    assert_origin(build_among_rivals(path), test_origin_of_a_repeat());
}

TEST(an_include_that_only_the_compiler_can_follow_finds_the_same_and_is_not_cached) {
    const char *path =
        write_rival_headers("#ifdef M_PI_F\n#define UP \"up.h\"\n#else\n#define UP \"lost.h\"\n#endif\n#include UP\n");
    assert_int_equal(test_value(build_among_rivals(path)), 123456);
    test_text_file("second/angled.h", "#define E 7\n");
    assert_int_equal(test_value(build_among_rivals(path)), 123476);
    assert_int_equal(test_list_folder(test_path("cache"), NULL, 0), 0);
}

TEST(a_changed_or_newly_shadowing_header_is_used) {
    test_text_file("far/outer.h", "#include <inner.h>\n");
    test_text_file("far/inner.h", "#define VALUE 1\n");
    const oclet_program_desc desc = {.source = "#include <outer.h>\n" GET_VALUE,
                                     OWN_CACHE,
                                     .options = test_print("-I %s -I'%s'", test_path("near"), test_path("far"))};
    assert_int_equal(test_value(oclet_program_build(test_context(), &desc)), 1);
    test_text_file("far/inner.h", "#define VALUE 2\n");
    assert_int_equal(test_value(oclet_program_build(test_context(), &desc)), 2);
    test_text_file("near/inner.h", "#define VALUE 3\n");
    assert_int_equal(test_value(oclet_program_build(test_context(), &desc)), 3);
    assert_int_equal(unlink(test_path("near/inner.h")), 0);
    oclet_program *again = oclet_program_build(test_context(), &desc);
    assert_int_equal(test_value(again), 2);
    assert_origin(again, test_origin_of_a_repeat());
}

TEST(guarded_cyclic_conditional_hidden_and_macro_named_includes_work_and_are_cached) {
    test_text_file("a.h", "#ifndef A_H\n#define A_H\n#include \"b.h\"\nenum { A = 1 };\n#endif\n");
    test_text_file("b.h", "#pragma once\n#include \"a.h\"\n#include \"link.h\"\nenum { B = 20 };\n");
    assert_int_equal(symlink("b.h", test_path("link.h")), 0);
    test_text_file("named.h", "enum { NAMED = 300 };\n");
    test_text_file("twice.h", "+ 2000\n");
    test_text_file("spliced.h", "enum { SPLICED = 50000 };\n");
    const char *path =
        test_text_file("main.cl", "#include \"a.h\"\n#include \"b.h\"\n"
                                  "#if 0\n#include \"missing.h\"\nit's skipped\n#endif\n"
                                  "// #include \"commented.h\"\n/*\n#include \"commented.h\"\n*/\n"
                                  "#define ERROR\nconstant char text[] = ERROR\"/* #include <quoted.h>\";\n"
                                  "#include HEADER // by a macro\n"
                                  "enum { TWICE = 0\n#include \"twice.h\"\n#include \"twice.h\"\n};\n"
                                  " /* */ %: inc\\\nlude /* */ \"spli\\\r\nced.h\"\n"
                                  "#define VALUE (A + B + NAMED + TWICE + SPLICED)\n" GET_VALUE);
    const oclet_build_config config = {.defines = LIST(oclet_define, {"HEADER", "\"named.h\""})};
    assert_int_equal(test_value(BUILD(.path = path, .config = &config, OWN_CACHE)), 54321);
    assert_origin(BUILD(.path = path, .config = &config, OWN_CACHE), test_origin_of_a_repeat());
}

TEST(includes_that_macros_spell_are_followed_and_cached) {
    test_text_file("the parts/one.h", "#pragma once\nenum { ONE = 1 };\n#define NEXT PART(twenty)\n");
    test_text_file("the parts/twenty.h", "enum { TWENTY = 20 };\n");
    test_text_file("the parts/v3.0.h", "enum { BY_VERSION = 300 };\n");
    test_text_file("angled.h", "enum { ANGLED = 4000 };\n");
    const char *path = test_text_file(
        "main.cl", "#ifndef FOLDER\n#define FOLDER the parts\n#endif\n#define PART(name) QUOTE(FOLDER/name.h)\n"
                   "#include PART(one)\n#include NEXT\n#include PART( /* again\n*/ one)\n"
                   "#undef NEXT\n#if VERSION < 3\n#define NEXT PART(missing)\n#else\n#define NEXT PART(v3.0)\n#endif\n"
                   "#include NEXT\n#if !VERSION\n#include NOTHING\n#endif\n#define ANGLE <angled.h>\n#include ANGLE\n"
                   "#define VALUE (ONE + TWENTY + BY_VERSION + ANGLED)\n" GET_VALUE);
    const oclet_program_desc desc = {
        .path = path,
        OWN_CACHE,
        .options = test_print("-D SPELL(x)=#x -D QUOTE(x)=SPELL(x) -DVERSION=3 -I %s", test_folder())};
    assert_int_equal(test_value(oclet_program_build(test_context(), &desc)), 4321);
    assert_origin(oclet_program_build(test_context(), &desc), test_origin_of_a_repeat());
    test_text_file("the parts/twenty.h", "enum { TWENTY = 50 };\n");
    assert_int_equal(test_value(oclet_program_build(test_context(), &desc)), 4351);
}

TEST(an_include_that_the_compilers_own_macros_decide_is_left_to_it) {
    test_text_file("v0.h", "#define VALUE 0\n");
    test_text_file("v8.h", "#define VALUE 8\n");
    const char *const sources[] = {
        "#ifndef CHAR_BIT\n#define CHAR_BIT 0\n#endif\n#include QUOTE(JOINED(v, CHAR_BIT).h)\n",
        "#define IS_8 1\n#define IS_CHAR_BIT 0\n#if JOINED(IS_, CHAR_BIT)\n#define H \"v8.h\"\n#else\n#define H "
        "\"v0.h\"\n#endif\n#include H\n",
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const char *source = test_print("#define SPELL(x) #x\n#define QUOTE(x) SPELL(x)\n#define JOIN(a, b) a##b\n"
                                        "#define JOINED(a, b) JOIN(a, b)\n%s" GET_VALUE,
                                        sources[i]);
        assert_int_equal(test_value(BUILD(.path = test_text_file("main.cl", source), OWN_CACHE)), 8);
    }
}

TEST(has_include_notices_a_header_that_appears) {
    const char *path = test_text_file("main.cl", "#if defined(__has_include) && __has_include(\"extra.h\")\n"
                                                 "#define VALUE 2\n#else\n#define VALUE 1\n#endif\n" GET_VALUE);
    assert_int_equal(test_value(BUILD(.path = path, OWN_CACHE)), 1);
    assert_origin(BUILD(.path = path, OWN_CACHE), test_origin_of_a_repeat());
    test_text_file("extra.h", "");
    assert_int_equal(test_value(BUILD(.path = path, OWN_CACHE)), 2);
}

TEST(sources_are_joined_after_forced_includes_and_keep_their_pragma_once) {
    const char *common = test_text_file("common.h", "#pragma once\nenum { COMMON = FORCED + 20 }; // \\");
    const char *forced = test_text_file("a folder/forced.h", "#define FORCED 1\n");
    oclet_program *program = BUILD(.sources = LIST(oclet_source, {common}, {.text = "#define VALUE (COMMON + 300)"},
                                                   {test_text_file("main.cl", "#include \"common.h\"\n" GET_VALUE)}),
                                   .options = test_print("-include \"%s\"", forced), NO_CACHE);
    assert_int_equal(test_value(program), 321);
    assert_string_equal(oclet_program_source(program, 0).name, common);
    assert_string_equal(oclet_program_source(program, 1).text, "#define VALUE (COMMON + 300)");
    assert_string_equal(oclet_program_source(program, 4).name, forced);
    assert_null(oclet_program_source(program, 5).text);
}

TEST(hundreds_of_headers_that_include_each_other_build) {
    enum { LAYERS = 100, WIDTH = 4 }; // so there are 4^100 ways to the last layer
    for (int layer = 0; layer < LAYERS; layer++) {
        const char *includes = "#include \"0-0.h\"\n";
        for (int next = 0; layer + 1 < LAYERS && next < WIDTH; next++)
            includes = test_print("%s#if %d\n#include \"%d-%d.h\"\n#endif\n", includes, next + 1, layer + 1, next);
        for (int i = 0; i < WIDTH; i++)
            test_text_file(test_print("%d-%d.h", layer, i), test_print("#ifndef H%d_%d\n#define H%d_%d %d\n%s#endif\n",
                                                                       layer, i, layer, i, layer + i, includes));
    }
    const char *path = test_text_file("main.cl", "#include \"0-0.h\"\n#define VALUE H99_3\n" GET_VALUE);
    assert_int_equal(test_value(BUILD(.path = path, OWN_CACHE)), 102);
    assert_origin(BUILD(.path = path, OWN_CACHE), test_origin_of_a_repeat());
}

TEST(includes_nest_to_the_stated_depth_and_no_further) {
    for (int i = 1; i < OCLET_MAX_INCLUDE_DEPTH; i++)
        test_text_file(test_print("%d.h", i), test_print("#include \"%d.h\"\n", i + 1));
    const char *last = test_print("%d.h", OCLET_MAX_INCLUDE_DEPTH);
    test_text_file(last, "#define VALUE 7\n");
    const char *path = test_text_file("main.cl", "#include \"1.h\"\n" GET_VALUE);
    assert_int_equal(test_value(BUILD(.path = path, NO_CACHE)), 7);
    test_text_file(last, "\n#include \"deeper.h\"\n");
    test_text_file("deeper.h", "");
    assert_not_made(TRY_BUILD(.path = path), OCLET_ERROR_INVALID, "192.h:2", "deeper than the limit of 192");
}
