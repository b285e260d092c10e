/* Builds any text, and gives it to all that reads a built program's source: for checks, for what a kernel only stores
 * to, and for typedefs that must be spelled out. */
#include "fake_context.h"

#include "program/check/flatten.h"
#include "program/source/alias.h"
#include "program/stores.h"

static size_t count_lines(const char *code) {
    size_t count = 0;
    for (; (code = strchr(code, '\n')); code++)
        count++;
    return count;
}

static void check_aliases(const char *code) {
    alias_list aliases = {0};
    REQUIRE(aliases_add(&aliases, "frame", "read_only", "image2d_t") == OCLET_OK);
    REQUIRE(aliases_add(&aliases, "filter", "", "sampler_t") == OCLET_OK);
    text spelled = {0};
    aliases_spell_out(&aliases, code, &spelled);
    REQUIRE(count_lines(text_string(&spelled)) == count_lines(code));
    text_free(&spelled);
    aliases_free(&aliases);
}

static void check_flattening(const oclet_program *program) {
    flat_source flat;
    text obstacle = {0};
    REQUIRE(flatten(program, &flat, &obstacle) == OCLET_OK);
    REQUIRE(obstacle.length > 0 || flat.code.length > 0);
    flat_source_free(&flat);
    text_free(&obstacle);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static oclet_context *context;
    if (!context) {
        context = open_fake_context();
        fake_add_kernel("get", "global int *out", NULL);
        fake_add_kernel("oclet_always", "global int *out", NULL);
        fake_add_kernel("oclet_holds_3", "global int *out", NULL); // so one condition on the compiler's macros holds
    }
    char *code = terminated(data, size, 1);
    check_aliases(code);
    oclet_program *program = oclet_program_build(context, &(oclet_program_desc){.source = code});
    if (program && !program->source.unfollowed)
        check_flattening(program);
    const oclet_kernel *kernel = oclet_program_kernel(program, "get");
    REQUIRE(!kernel || !kernel_only_stores(kernel, "out") || strchr(code, '='));
    oclet_release(program);
    free(code);
    return 0;
}
