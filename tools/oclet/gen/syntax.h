/* Clang's reading of a bundle, as for a 64-bit device. */
#pragma once

#include "bundle.h"

#include <clang-c/Index.h>

/* Clang's C interface does not say which functions are kernels, so syntax_is_kernel needs a text that starts so. */
#define KERNEL_MARK "oclet kernel"
#define MARK_KERNELS                                                                                                   \
    "#define __kernel __attribute__((annotate(\"" KERNEL_MARK "\"))) __kernel\n#define kernel __kernel\n"

typedef ARRAY(CXCursor) cursor_list;

/* Close it whatever the result of opening it. */
typedef struct syntax {
    const bundle *bundle;
    bool skips_bodies; /* so a definition looks like a prototype */
    CXIndex index;
    CXTranslationUnit unit;
    cursor_list cursors; /* the directives, and the declarations outside functions */
} syntax;

typedef struct syntax_desc {
    const char *prologue, *epilogue; /* are read before and after the program */
    bool skips_bodies;
    const char *extensions; /* as for Clang's -cl-ext; by default the device has them all */
} syntax_desc;

/* Errors in the program are no failure here. */
oclet_status syntax_open(syntax *self, const bundle *files, syntax_desc desc);
void syntax_close(syntax *self);

/* Prints the errors in the program, and fails if there are any. */
oclet_status syntax_report_errors(const syntax *self);

/* For each of the epilogue's first `count` lines, whether it has an error. */
const bool *syntax_failed_lines(const syntax *self, size_t count);

/* Each is NULL for what is Clang's own. */
const bundled_file *syntax_file(const syntax *self, CXFile file);
const bundled_file *syntax_file_of(const syntax *self, CXCursor cursor);

bool syntax_is_users(const syntax *self, CXCursor cursor);
bool syntax_is_kernel(CXCursor cursor);

/* Sets the error "FILE:LINE:COLUMN: " and the message. */
OCLET_PRINTF(3, 4) void syntax_set_error(const syntax *self, CXCursor at, const char *format, ...);
#define FAIL_AT(self, at, ...) (syntax_set_error(self, at, __VA_ARGS__), OCLET_ERROR_INVALID)

cursor_list children_of(CXCursor parent);
cursor_list fields_of(CXType record);
const char *name_of(CXCursor cursor);
const char *keep_string(CXString string);

/* Clang's numbers for them. */
typedef enum address_space {
    SPACE_GLOBAL = 1,
    SPACE_LOCAL,
    SPACE_CONSTANT,
    SPACE_PRIVATE,
    SPACE_GENERIC
} address_space;

static inline address_space address_space_of(CXType type) {
    return (address_space)clang_getAddressSpace(type);
}
