#include "device/extensions.h"

#include "base/os.h"

#include <string.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// Moves on to the next name, and returns its length. Anything else parts two names, so nothing else reaches a source.
static size_t find_name(const char **at) {
    if (!*at)
        return 0;
    *at += strcspn(*at, NAME_LETTERS);
    return strspn(*at, NAME_LETTERS);
}

#define FOR_HIDDEN(name, length)                                                                                       \
    const char *name = os_variable("OCLET_HIDE_EXTENSIONS"); /* NOLINT(bugprone-macro-parentheses) */                  \
    for (size_t length; ((length) = find_name(&(name))) > 0; (name) += (length))

static bool is_hidden(const char *name, size_t length) {
    FOR_HIDDEN(hidden, hidden_length) {
        if (hidden_length == length && memcmp(hidden, name, length) == 0)
            return true;
    }
    return false;
}

bool extension_is_hidden(const char *name) {
    return is_hidden(name, strlen(name));
}

char *extensions_hide(char *list) {
    for (char *name = list; name && *(name += strspn(name, " "));) {
        size_t length = strcspn(name, " ");
        const char *next = name + length + strspn(name + length, " ");
        if (is_hidden(name, length))
            memmove(name, next, strlen(next) + 1);
        else
            name += length;
    }
    return list;
}

void extensions_undefine_hidden(text *source) {
    FOR_HIDDEN(name, length) {
        if (strncmp(name, "cl_", strlen("cl_")) == 0)
            text_print(source, "#undef %.*s\n", (int)length, name);
    }
    if (extension_is_hidden("cl_khr_fp64")) // OpenCL C 3.0 has a second name for it
        text_print(source, "#undef __opencl_c_fp64\n");
}
