#include "program/split.h"

#include "base/text.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

static const char identifier_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$";

// Anywhere in a name, so that vendors' prefixes and mangled names are caught too.
static const char *const telling_parts[] = {
    "get_global_size", "get_global_offset", "get_global_linear", "get_local",    "get_group",
    "get_num_",        "get_enqueued",      "work_group",        "sub_group",    "wait_group",
    "barrier",         "enqueue_",          "address_space",     "opencl_local",
};

// The directives bring in source that has not been seen.
static const char telling_names[] = "local asm include include_next import embed";

// A name that starts so may be a compiler's or a vendor's way in to the hardware, unless it is known not to be.
static const char *const reserved_prefixes[] = {
    "__", "_Z", "_cl_", "_local_", "_group_", "_num_", "_global_", "amd_", "arm_", "intel_", "qcom_",
};
static const char harmless_reserved_names[] =
    "__kernel __global __constant __private __generic __read_only __write_only __read_write __attribute__ "
    "__attribute __restrict __restrict__ __inline __inline__ __const __volatile __typeof__ __alignof__ __packed__ "
    "__aligned__ __always_inline__ __func__";

static bool contains(const char *name, size_t length, const char *part) {
    size_t part_length = strlen(part);
    for (size_t i = 0; i + part_length <= length; i++)
        if (name[i] == *part && memcmp(name + i, part, part_length) == 0)
            return true;
    return false;
}

static bool is_harmless(const char *name, size_t length) {
    for (size_t i = 0; i < COUNT_OF(telling_parts); i++)
        if (contains(name, length, telling_parts[i]))
            return false;
    for (size_t i = 0; i < COUNT_OF(reserved_prefixes); i++) {
        if (strncmp(name, reserved_prefixes[i], strlen(reserved_prefixes[i])) != 0)
            continue;
        bool is_macro = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") >= length;
        return is_macro || contains(name, length, "__opencl_c_") ||
               text_has_word(harmless_reserved_names, name, length);
    }
    return !text_has_word(telling_names, name, length);
}

// An unterminated one, as an apostrophe under #if 0 makes, ends with its line.
static const char *skip_literal(const char *start) {
    const char *at = start + 1;
    while (*at && *at != *start && *at != '\n' && *at != '\r')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at == *start ? at + 1 : start + 1;
}

static const char *skip_comment(const char *start) {
    if (start[1] == '/')
        return start + strcspn(start, "\r\n");
    const char *end = strstr(start + 2, "*/");
    return end ? end + 2 : start + 2;
}

// In options, quotes and slashes hide nothing.
static bool tokens_are_harmless(const char *at, bool is_source) {
    while (*at) {
        size_t length = strspn(at, identifier_letters);
        if (length > 0 && !is_harmless(at, length))
            return false;
        if (length > 0)
            at += length;
        else if (is_source && at[0] == '/' && (at[1] == '/' || at[1] == '*'))
            at = skip_comment(at);
        else if (is_source && (*at == '"' || *at == '\''))
            at = skip_literal(at);
        else if ((at[0] == '#' && at[1] == '#') || (at[0] == '%' && at[1] == ':') || *at == '\\')
            return false;
        else
            at++;
    }
    return true;
}

static bool has_trigraph(const char *source) {
    for (const char *at = source; (at = strstr(at, "??")); at++)
        if (at[2] && strchr("=/'()!<>-", at[2]))
            return true;
    return false;
}

// Compilers also splice when spaces follow the backslash.
static char *splice_lines(const char *source) {
    char *spliced = malloc(strlen(source) + 1), *end = spliced;
    while (spliced && *source) {
        const char *after = *source == '\\' ? source + 1 + strspn(source + 1, " \t\f\v") : "";
        if (*after == '\n' || *after == '\r')
            source = after + (after[1] != after[0] && (after[1] == '\n' || after[1] == '\r') ? 2 : 1);
        else
            *end++ = *source++;
    }
    if (spliced)
        *end = '\0';
    return spliced;
}

bool split_is_invisible(const char *source) {
    char *spliced = has_trigraph(source) ? NULL : splice_lines(source);
    bool invisible = spliced && tokens_are_harmless(spliced, true);
    free(spliced);
    return invisible;
}

// Options can define macros, and can bring in unseen files or C++, whose raw strings would be misread here.
bool split_options_are_safe(const char *options) {
    if (has_trigraph(options) || strstr(options, "-imacros") || strchr(options, '@') || strstr(options, "++"))
        return false;
    return tokens_are_harmless(options, false);
}
