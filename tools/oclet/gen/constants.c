/* Clang judges what is a number: after the program, it is given a variable to initialise with each name. */
#include "constants.h"

#include "variants.h"

#include "base/util.h"
#include "program/source/lexer.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PROBE "oclet_probe_"
#define MARK "oclet_mark_"

typedef struct candidate {
    const char *name;
    bool is_macro;
    const char *value; // in C, once it is known to be a number
    device_check check;
} candidate;

typedef ARRAY(candidate) candidate_list;

static void add_candidate(candidate_list *list, word_table *seen, CXCursor cursor) {
    if (word_add(seen, name_of(cursor), 0))
        APPEND(*list, (candidate){name_of(cursor), cursor.kind == CXCursor_MacroDefinition});
}

// A macro that leaves one open is no number, and would cost another reading of the program.
static bool closes_its_brackets(const syntax *tree, CXCursor macro) {
    CXToken *tokens;
    unsigned count;
    clang_tokenize(tree->unit, clang_getCursorExtent(macro), &tokens, &count);
    int open = 0;
    for (unsigned i = 0; i < count; i++) {
        char first = *keep_string(clang_getTokenSpelling(tree->unit, tokens[i]));
        open += (strchr("([{", first) != NULL) - (strchr(")]}", first) != NULL);
    }
    clang_disposeTokens(tree->unit, tokens, count);
    return open == 0;
}

static candidate_list find_candidates(const syntax *tree) {
    candidate_list list = {0};
    word_table seen = {0};
    for (size_t i = 0; i < tree->cursors.count; i++) {
        CXCursor cursor = tree->cursors.items[i];
        if (!syntax_is_users(tree, cursor) || strcmp(name_of(cursor), "OCLET_VERSION") == 0)
            continue;
        if ((cursor.kind == CXCursor_MacroDefinition && closes_its_brackets(tree, cursor)) ||
            (cursor.kind == CXCursor_VarDecl && address_space_of(clang_getCursorType(cursor)) == SPACE_CONSTANT))
            add_candidate(&list, &seen, cursor);
        cursor_list enumerators = cursor.kind == CXCursor_EnumDecl ? children_of(cursor) : (cursor_list){0};
        for (size_t k = 0; k < enumerators.count; k++)
            if (enumerators.items[k].kind == CXCursor_EnumConstantDecl)
                add_candidate(&list, &seen, enumerators.items[k]);
    }
    return list;
}

static void spoil(text *lines, const char *name) {
    text_print(lines, "#undef %s\n#define %s )\n", name, name);
}

// Each compiler has values of its own for these, such as a sampler's flags, so what uses them is no constant.
static void spoil_compilers_values(const syntax *tree, text *lines) {
    static const char *const macros[] = {"__LINE__", "__COUNTER__", "__OPENCL_VERSION__", "__OPENCL_C_VERSION__"};
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        spoil(lines, macros[i]);
    for (size_t i = 0; i < tree->cursors.count; i++) {
        CXCursor cursor = tree->cursors.items[i];
        if ((cursor.kind != CXCursor_MacroDefinition && cursor.kind != CXCursor_EnumDecl) ||
            syntax_file_of(tree, cursor))
            continue;
        const char *name = name_of(cursor);
        if (starts_with(name, "CLK_") || starts_with(name, "FP_") || starts_with(name, "__clang"))
            spoil(lines, name);
        cursor_list enumerators = children_of(cursor);
        for (size_t k = 0; k < enumerators.count; k++)
            spoil(lines, name_of(enumerators.items[k]));
    }
}

// The shortest decimal that gives the same value.
static const char *spell_real(double value, bool is_double) {
    const char *suffix = is_double ? "" : "f", *digits = "";
    if (!isfinite(value))
        return keep_print("(%s%sOCLET_%s_)", value < 0 ? "-" : "", is_double ? "(double)" : "",
                          isnan(value) ? "NAN" : "INFINITY");
    for (int precision = FLT_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        digits = keep_print("%.*g", precision, value);
        if ((is_double ? strtod(digits, NULL) : strtof(digits, NULL)) == value)
            break;
    }
    return keep_print(signbit(value) ? "(%s%s%s)" : "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", suffix);
}

// `wide` is the suffix of a 64-bit literal. There is no cast, so that the result can stand in an #if.
static const char *spell_integer(CXEvalResult result, CXType type, const char *wide) {
    const char *suffix = clang_Type_getSizeOf(type) > 4 ? wide : "";
    if (clang_EvalResult_isUnsignedInt(result))
        return keep_print("%lluU%s", clang_EvalResult_getAsUnsigned(result), suffix);
    long long value = clang_EvalResult_getAsLongLong(result);
    if (value == (*suffix ? LLONG_MIN : INT_MIN))
        return keep_print("(%lld%s - 1)", value + 1, suffix);
    return keep_print(value < 0 ? "(%lld%s)" : "%lld%s", value, suffix);
}

// -cl-single-precision-constant would round both sides of a comparison, so a double must also be more than a float.
static const char *real_condition(const char *name, double value, bool is_double) {
    if (isnan(value))
        return keep_print("(%s) != (%s)", name, name);
    const char *same = keep_print("(%s) == %s", name, spell_real(value, is_double));
    bool is_float = !isfinite(value) || (fabs(value) <= FLT_MAX && (float)value == value);
    return is_float ? same : keep_print("(%s) & ((%s) != (float)(%s))", same, name, name);
}

// The sign is compared too, as -1 is equal to the greatest unsigned number.
static const char *integer_condition(const char *name, CXEvalResult result, CXType type) {
    bool is_positive = clang_EvalResult_isUnsignedInt(result) ? clang_EvalResult_getAsUnsigned(result) > 0
                                                              : clang_EvalResult_getAsLongLong(result) > 0;
    return keep_print("((%s) == %s) & (((%s) > 0) == %d)", name, spell_integer(result, type, "L"), name, is_positive);
}

static void evaluate(candidate *self, CXCursor probe) {
    CXType type = clang_getCanonicalType(clang_getCursorType(probe));
    CXEvalResult result = clang_Cursor_Evaluate(probe);
    if (!result)
        return;
    self->check = (device_check){self->name, NULL, self->is_macro, .is_double = type.kind == CXType_Double};
    if (clang_EvalResult_getKind(result) == CXEval_Float) {
        self->value = spell_real(clang_EvalResult_getAsDouble(result), self->check.is_double);
        self->check.condition = real_condition(self->name, clang_EvalResult_getAsDouble(result), self->check.is_double);
    } else if (clang_EvalResult_getKind(result) == CXEval_Int && clang_Type_getSizeOf(type) <= 8) {
        self->value = spell_integer(result, type, "LL");
        self->check.condition = integer_condition(self->name, result, type);
    }
    clang_EvalResult_dispose(result);
}

static bool is_numbered(CXCursor cursor, const char *stem, size_t number) {
    return strcmp(name_of(cursor), keep_print("%s%zu", stem, number)) == 0;
}

// A macro that expands to an open bracket swallows the marks after it. Returns the first candidate that had no fair
// hearing.
static size_t read_probes(const syntax *tree, candidate_list list, size_t first, size_t first_line) {
    const bool *failed = syntax_failed_lines(tree, first_line + list.count - first) + first_line;
    size_t next = first;
    for (size_t i = 0; i < tree->cursors.count; i++) {
        CXCursor cursor = tree->cursors.items[i];
        if (cursor.kind == CXCursor_TypedefDecl && is_numbered(cursor, MARK, next))
            next++;
        else if (cursor.kind == CXCursor_VarDecl && next > first && is_numbered(cursor, PROBE, next - 1) &&
                 !failed[next - 1 - first])
            evaluate(&list.items[next - 1], cursor);
    }
    return next > first ? next : list.count; // or the program itself was not read to its end
}

// The initialiser has no brackets round it, so that a list such as 16, 16 is an error.
static oclet_status probe_from(const syntax *program, const char *prologue, candidate_list list, size_t *first) {
    text lines = {0};
    spoil_compilers_values(program, &lines);
    size_t first_line = count_line_breaks(text_string(&lines), lines.length);
    for (size_t i = *first; i < list.count; i++)
        text_print(&lines, "typedef int " MARK "%zu; __constant __typeof__(+(%s)) " PROBE "%zu = %s;\n", i,
                   list.items[i].name, i, list.items[i].name);
    syntax tree;
    oclet_status status =
        syntax_open(&tree, program->bundle, (syntax_desc){prologue, keep_text(&lines), .skips_bodies = true});
    if (status == OCLET_OK)
        *first = read_probes(&tree, list, *first, first_line);
    syntax_close(&tree);
    return status;
}

static oclet_status find_values(const syntax *program, const char *prologue, candidate_list list) {
    for (size_t first = 0; first < list.count;)
        TRY(probe_from(program, prologue, list, &first));
    return OCLET_OK;
}

// One that the other device lacks keeps its value.
static oclet_status forget_what_differs(const syntax *program, const char *variant, candidate_list list) {
    candidate_list elsewhere = {0};
    for (size_t i = 0; i < list.count; i++)
        APPEND(elsewhere, (candidate){list.items[i].name});
    TRY(find_values(program, variant, elsewhere));
    for (size_t i = 0; i < list.count; i++) {
        const char *here = list.items[i].value, *there = elsewhere.items[i].value;
        if (here && there && strcmp(here, there) != 0)
            list.items[i].value = NULL;
    }
    return OCLET_OK;
}

oclet_status constants_write(header *self) {
    candidate_list list = find_candidates(self->tree);
    TRY(find_values(self->tree, NULL, list));
    variant_list variants;
    TRY(variants_find(self->tree->bundle, &variants));
    for (size_t i = 0; i < variants.count; i++)
        TRY(forget_what_differs(self->tree, variants.items[i], list));
    for (size_t i = 0; i < list.count; i++) {
        const candidate *each = &list.items[i];
        if (!each->value)
            continue;
        text_print(&self->constants, "#define %s %s\n", header_name(self, each->name), each->value);
        APPEND(self->checks, each->check);
    }
    return OCLET_OK;
}
