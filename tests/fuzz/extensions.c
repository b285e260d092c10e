/* Hides any list of extensions from any list of a driver's. A zero byte divides the two. */
#include "fuzz.h"

#include "device/extensions.h"

#include <ctype.h>

// What is left must be the other names, in their order.
static void check_hiding(char *list) {
    char *left = extensions_hide(strdup(list)), *rest, *rest_left;
    REQUIRE(left);
    const char *next = strtok_r(left, " ", &rest_left);
    for (const char *name = strtok_r(list, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
        if (extension_is_hidden(name))
            continue;
        REQUIRE(next && strcmp(next, name) == 0);
        next = strtok_r(NULL, " ", &rest_left);
    }
    REQUIRE(!next);
    free(left);
}

// Nothing but the hidden names may get into a kernel's source.
static void check_source(void) {
    text source = {0};
    extensions_undefine_hidden(&source);
    for (char *line = source.data, *end; line && *line; line = end + 1) {
        REQUIRE(strncmp(line, "#undef ", strlen("#undef ")) == 0);
        const char *name = end = line + strlen("#undef ");
        while (isalnum((unsigned char)*end) || *end == '_')
            end++;
        REQUIRE(*end == '\n');
        *end = '\0';
        REQUIRE(extension_is_hidden(strcmp(name, "__opencl_c_fp64") == 0 ? "cl_khr_fp64" : name));
    }
    text_free(&source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static char assignment[256] = "OCLET_HIDE_EXTENSIONS=";
    char *hidden = terminated(data, size, 2);
    // setenv would keep every value for good.
    strncpy(strchr(assignment, '=') + 1, hidden, sizeof assignment / 2);
    REQUIRE(putenv(assignment) == 0);
    check_hiding(hidden + strlen(hidden) + 1);
    check_source();
    free(hidden);
    return 0;
}
