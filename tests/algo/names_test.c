/* A preamble may use any name that the library's own kernels do, and may include headers that change. */
#include "common.h"

#include <ctype.h>
#include <glob.h>

enum { MAX_NAMES = 2000, MAX_LENGTH = 48 };

typedef struct names {
    char words[MAX_NAMES][MAX_LENGTH];
    size_t count;
} names;

// An entry of the list that ends in a star stands for every word that starts so.
static bool is_among(const char *word, const char *list) {
    for (size_t length; (length = strcspn(list, " ")); list += length + (list[length] == ' '))
        if (list[length - 1] == '*' ? !strncmp(word, list, length - 1)
                                    : !strncmp(word, list, length) && word[length] == '\0')
            return true;
    return false;
}

static void add_name(names *all, const char *start, size_t length, const char *except) {
    char *word = all->words[all->count];
    assert_true(length < MAX_LENGTH && all->count + 1 < MAX_NAMES);
    snprintf(word, MAX_LENGTH, "%.*s", (int)length, start);
    for (size_t i = 0; i < all->count; i++)
        if (!strcmp(word, all->words[i]))
            return;
    all->count += !isdigit(*word) && !is_among(word, "oclet_* OCLET_* _* x i a b") && !is_among(word, except);
}

// Every identifier outside the comments and strings of the kernels, and those that the host writes for them.
static const names *library_names(const char *except) {
    enum { MAX_BYTES = 1 << 16 };
    names *all = test_memory(sizeof *all);
    glob_t files;
    assert_int_equal(glob(SOURCE_FOLDER "/algo/*.cl", 0, NULL, &files), 0);
    assert_int_equal(glob(SOURCE_FOLDER "/algo/traversal/*.cl", GLOB_APPEND, NULL, &files), 0);
    assert_int_equal(glob(SOURCE_FOLDER "/algo/sort/parts*.cl", GLOB_APPEND, NULL, &files), 0);
    assert_int_equal(glob(SOURCE_FOLDER "/operation/*.cl", GLOB_APPEND, NULL, &files), 0);
    assert_int_equal(glob(SOURCE_FOLDER "/memory/*.cl", GLOB_APPEND, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        char *code = test_memory(MAX_BYTES);
        FILE *file = MADE(fopen(files.gl_pathv[i], "r"));
        snprintf(code + fread(code, 1, MAX_BYTES / 2, file), MAX_BYTES / 2, "in0 in0_stored in0_decode out_decode");
        fclose(file);
        for (const char *at = code; *at;) {
            size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
            if (length > 0)
                add_name(all, at, length, except);
            at = length > 0              ? at + length
                 : !strncmp(at, "/*", 2) ? strstr(at, "*/") + 2
                 : *at == '"'            ? strchr(at + 1, '"') + 1
                                         : at + 1;
        }
    }
    globfree(&files);
    assert_true(all->count > 200);
    return all;
}

static const char *for_each_name(const names *all, const char *before, const char *after) {
    char *text = test_memory(all->count * (strlen(before) + MAX_LENGTH + strlen(after)) + 1), *end = text;
    for (size_t i = 0; i < all->count; i++)
        end += sprintf(end, "%s%s%s", before, all->words[i], after);
    return text;
}

// Between them, the first two use every file that the algorithms share.
static void check_preamble(const char *preamble) {
    oclet_buffer *items = BUFFER(OCLET_INT, int, 1, 2, 3);
    assert_ok(SCAN(.in = items, .out = items, .expression = "x * count + tile_load", .preamble = preamble,
                   .combine = "a + b", .identity = "0", .inclusive = true));
    assert_ok(SELECT(.in = items, .out = items, .predicate = "x > TILE * accumulator", .preamble = preamble));
    assert_holds(items, int, 15, 27, 27);
    if (!is_exhaustive())
        return;
    assert_ok(oclet_search(test_queue(), &(oclet_search_desc){items, items, items, .preamble = preamble}, NULL));
    assert_ok(oclet_scatter(test_queue(), &(oclet_scatter_desc){items, items, items, .preamble = preamble}, NULL));
    assert_ok(oclet_histogram(test_queue(), &(oclet_histogram_desc){items, items, 0, 3, .preamble = preamble}, NULL));
    assert_holds(items, int, 1, 2, 0);
    assert_ok(oclet_sort(test_queue(), &(oclet_sort_desc){items, .less = "a < b", .preamble = preamble}, NULL));
    assert_ok(oclet_top(test_queue(), &(oclet_top_desc){items, items, .preamble = preamble}, NULL));
}

TEST(macros_may_have_any_name) {
    check_preamble(for_each_name(library_names("defined return typedef void"), "#define ", " 3\n"));
}

#define LANGUAGE_WORDS                                                                                                 \
    "bool break char const constant continue do double else enum float for global half if inline int kernel local "    \
    "long "                                                                                                            \
    "return short signed size_t sizeof static struct typedef uchar uint ulong union ushort void volatile while true "  \
    "false all barrier fma min popcount upsample get_* sub_group_* intel_* atomic_* vload_* vstore_* CLK_* cl_* "      \
    "UINT_MAX LONG_MAX ULONG_MAX atom_* as_* NAN abs clamp clz max sub_sat int2 uint2 uint4 uint8 ulong2 ulong4 "      \
    "ulong8"

TEST(declarations_may_have_any_name_but_those_of_the_language) {
    check_preamble(for_each_name(library_names(LANGUAGE_WORDS), "enum { ", " = 3 };\n"));
}

TEST(inputs_may_have_any_name_but_those_of_the_language) {
    enum { EACH_CALL = 100 }; // well within every device's room for arguments
    const names *all = library_names(LANGUAGE_WORDS);
    oclet_buffer *out = test_buffer(OCLET_INT, 1, NULL);
    for (size_t first = 0; first + EACH_CALL <= all->count; first += is_exhaustive() ? EACH_CALL / 2 : all->count) {
        oclet_input inputs[EACH_CALL];
        char sum[EACH_CALL * (MAX_LENGTH + 1)], *end = sum;
        for (size_t i = 0; i < EACH_CALL; i++) {
            inputs[i] = OCLET_INPUT(all->words[first + i], 1);
            end += sprintf(end, "+%s", inputs[i].name);
        }
        assert_ok(EVALUATE(.out = out, .expression = sum, .inputs = inputs, .input_count = EACH_CALL));
        assert_holds(out, int, EACH_CALL);
    }
}

TEST(every_call_sees_an_edited_header) {
    oclet_buffer *ints = test_buffer(OCLET_INT, 1, NULL), *words = test_buffer(OCLET_UINT, 1, NULL);
    const char *path = test_text_file("value.h", "#define VALUE 1\n");
    char preamble[1024];
    snprintf(preamble, sizeof preamble, "#include \"%s\"", path);
    assert_ok(EVALUATE(.out = ints, .expression = "VALUE", .preamble = preamble));
    assert_holds(ints, int, 1);

    test_text_file("value.h", "#define VALUE 2\n");
    assert_ok(EVALUATE(.out = words, .expression = "VALUE", .preamble = preamble));
    assert_ok(EVALUATE(.out = ints, .expression = "VALUE", .preamble = preamble));
    assert_holds(words, uint32_t, 2);
    assert_holds(ints, int, 2);

    assert_int_equal(remove(path), 0);
    assert_ok(EVALUATE(.out = ints, .expression = "VALUE", .preamble = preamble));
    assert_holds(ints, int, 2);
}
