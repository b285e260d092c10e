#include "poses.h"

#include "base/util.h"
#include "program/source/lexer.h"

#define VERSION_MACRO "__OPENCL_VERSION__"

// Any other unknown name is more likely the user's own switch, or another language's, as __cplusplus is.
static bool is_devices_macro(const char *name) {
    static const char *const starts[] = {
        "cl_",         "cles_",      "__opencl_c_", "FP_FAST_FMA", "__IMAGE_SUPPORT__", "__EMBEDDED_PROFILE__",
        "__NV_CL_",    "__NVPTX",    "__AMD",       "__gfx",       "__APPLE__",         "__SPIR",
        "__clang",     "__x86_64__", "__SSE",       "__AVX",       "__aarch64__",       "__ARM_",
        VERSION_MACRO,
    };
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (starts_with(name, starts[i]))
            return true;
    return false;
}

static const char *differ_in(const char *macro) {
    if (strcmp(macro, VERSION_MACRO) == 0)
        return "#undef " VERSION_MACRO "\n#define " VERSION_MACRO " 300\n";
    return keep_print("#ifdef %s\n#undef %s\n#else\n#define %s 1\n#endif\n", macro, macro, macro);
}

static oclet_status add_poses(const char *source, word_table *seen, pose_list *poses) {
    lexer words;
    TRY(lexer_open(&words, source));
    bool in_condition = false;
    for (token next; (next = lexer_next(&words)).kind != TOKEN_END;) {
        if (next.starts_line || next.kind == TOKEN_DIRECTIVE)
            in_condition = next.kind == TOKEN_DIRECTIVE && token_is(next, "if ifdef ifndef elif elifdef elifndef");
        const char *name = in_condition ? keep_print("%.*s", (int)next.length, next.start) : "";
        if (is_devices_macro(name) && word_add(seen, name, 0))
            APPEND(*poses, differ_in(name));
    }
    lexer_close(&words);
    return OCLET_OK;
}

// One for each macro reaches every branch of an #elif chain, and one for them all reaches the nested ones.
oclet_status poses_find(const bundle *files, pose_list *poses) {
    *poses = (pose_list){0};
    word_table seen = {0};
    for (size_t i = 0; i < files->files.count; i++)
        TRY(add_poses(files->files.items[i].text, &seen, poses));
    if (poses->count < 2)
        return OCLET_OK;
    text together = {0};
    for (size_t i = 0; i < poses->count; i++)
        text_print(&together, "%s", poses->items[i]);
    APPEND(*poses, keep_text(&together));
    return OCLET_OK;
}
