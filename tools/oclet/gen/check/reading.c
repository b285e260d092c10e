#include "reading.h"

#include "base/util.h"

#include <oclet/type.h>

#define MAIN_FILE "/oclet-gen/checked.cl"

// Clang's as_float and the like are macros, inside which it gives no true places. So here they are functions.
static void declare_reinterpretations(text *out) {
    text_print(out, "#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable\n"
                    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    for (oclet_type scalar = OCLET_CHAR; scalar <= OCLET_DOUBLE; scalar++) {
        for (unsigned lanes = 1; lanes <= 16; lanes++) {
            oclet_type type = oclet_type_vector(scalar, lanes);
            const char *name = oclet_type_name(type);
            if (type != OCLET_STRUCT)
                text_print(out, "#undef as_%s\n%s as_%s(...) __attribute__((overloadable));\n", name, name, name);
        }
    }
}

static char *blank_out(const char *whole) {
    char *bare = keep_print("%s", whole);
    for (char *at = bare; *at; at++) {
        if (*at == '#' && (at == bare || at[-1] == '\n')) {
            memset(at, ' ', strcspn(at, "\n"));
        } else if (*at == '"' || *at == '\'') {
            for (char quote = *at++; *at != quote && *at != '\n'; *at++ = '_')
                if (*at == '\\')
                    *at++ = '_';
        }
    }
    return bare;
}

// Clang knows no device's own registers, so for it each constraint of an assembly statement becomes "r". Those are the
// only strings that a parenthesis follows.
static const char *generalise_constraints(const reading *self) {
    char *plain = keep_print("%s", self->text);
    for (const char *at = self->bare; (at = strchr(at, '"')); at++) {
        char *last = plain + (at - self->bare) - 1;
        if (at[1 + strspn(at + 1, " \n")] == '(' && *last >= 'a' && *last <= 'z' && *last != 'm')
            *last = 'r';
    }
    return plain;
}

static size_t offset_at(CXSourceLocation location) {
    unsigned offset;
    clang_getFileLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

static const char *place_at(CXSourceLocation location) {
    CXString file;
    unsigned line;
    clang_getPresumedLocation(location, &file, &line, NULL);
    return keep_print("%s:%u", keep_string(file), line);
}

// The driver has taken the program, so a constant that Clang refuses is one that as_float has just been taken from.
static void collect_errors(reading *self) {
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(self->unit);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        const char *message = keep_string(clang_getDiagnosticSpelling(diagnostic));
        CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
            !starts_with(message, "initializer element is not a compile-time constant"))
            APPEND(self->errors, (clang_error){offset_at(location),
                                               keep_print("%s is beyond Clang: %s", place_at(location), message)});
    }
}

// Only Clang's long header, which is slow to read, declares vendors' built-ins.
static bool parse(reading *self, const rewriting_request *request, bool knows_vendors) {
    static const char *const standards[] = {"-cl-std=CL1.2", "-cl-std=CL3.0", "-cl-std=CL2.0"};
    const char *const words[] = {
        "-xcl",
        request->address_bits == 32 ? "--target=spir" : "--target=spir64",
        standards[request->dialect],
        "-w",
        "-fasm",
        "-ferror-limit=0",
        "-fno-spell-checking",
        "-fbracket-depth=1024",
        "-nostdinc",
        "-isystem",
        CLANG_HEADERS,
        "-Xclang",
        request->dialect == DIALECT_3_0
            ? "-cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue"
            : "-cl-ext=+all",
        "-cl-no-stdinc",
        "-includeopencl-c.h",
    };
    int word_count = (int)COUNT_OF(words) - (knows_vendors ? 0 : 2);
    struct CXUnsavedFile file = {MAIN_FILE, generalise_constraints(self), strlen(self->text)};
    if (clang_parseTranslationUnit2(self->index, MAIN_FILE, words, word_count, &file, 1, 0, &self->unit) !=
        CXError_Success)
        return false;
    collect_errors(self);
    return true;
}

bool reading_open(reading *self, const rewriting_request *request) {
    text whole = {0};
    text_print(&whole, MARK_KERNELS "#define __OPENCL_VERSION__ __OPENCL_C_VERSION__\n");
    declare_reinterpretations(&whole);
    *self = (reading){clang_createIndex(0, 0), .start = whole.length};
    text_print(&whole, "%s", request->code);
    self->text = keep_text(&whole);
    self->bare = blank_out(self->text);
    if (!parse(self, request, false))
        return false;
    if (self->errors.count == 0)
        return true;
    clang_disposeTranslationUnit(self->unit);
    self->unit = NULL;
    self->errors.count = 0;
    return parse(self, request, true);
}

void reading_close(reading *self) {
    clang_disposeTranslationUnit(self->unit);
    clang_disposeIndex(self->index);
}

size_t offset_of(CXCursor cursor) {
    return offset_at(clang_getCursorLocation(cursor));
}

size_t start_of(CXCursor cursor) {
    return offset_at(clang_getRangeStart(clang_getCursorExtent(cursor)));
}

// Clang leaves the last parenthesis out of `(float4)(0)`, and so out of whatever ends with that.
size_t reading_end_of(const reading *self, CXCursor cursor) {
    size_t at = start_of(cursor), end = offset_at(clang_getRangeEnd(clang_getCursorExtent(cursor)));
    for (ptrdiff_t depth = 0; self->bare[at] && (at < end || depth > 0); at++)
        depth += (self->bare[at] == '(') - (self->bare[at] == ')');
    return at;
}

const char *reading_text_of(const reading *self, CXCursor cursor) {
    size_t start = start_of(cursor);
    return keep_print("%.*s", (int)(reading_end_of(self, cursor) - start), self->text + start);
}

size_t reading_find(const reading *self, size_t offset, char sign) {
    for (ptrdiff_t depth = 0; self->bare[offset] && (depth > 0 || self->bare[offset] != sign); offset++)
        depth += (strchr("([{", self->bare[offset]) != NULL) - (strchr(")]}", self->bare[offset]) != NULL);
    return offset;
}

size_t reading_previous(const reading *self, size_t offset) {
    while (offset > 0 && strchr(" \n", self->bare[--offset])) {
    }
    return offset;
}

const char *place_of(CXCursor cursor) {
    return place_at(clang_getCursorLocation(cursor));
}
