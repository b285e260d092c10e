/* Loads any bytes as a saved program, with a checksum that has been made to fit. */
#include "fuzz.h"

#include "fake/fake.h"
#include "program/cache/pack.h"

#include <oclet/oclet.h>

static oclet_context *open_context(void) {
    REQUIRE(oclet_set_driver_path(FAKE_DRIVER) == OCLET_OK);
    fake_add_kernel("get", "global int *out", NULL);
    oclet_context *context = oclet_context_create(&(oclet_context_desc){.cache = {.off = true}});
    REQUIRE(context);
    // Signatures are read before the driver is asked, and the fake would abort on a changed binary.
    fake_fail_call("clCreateProgramWithBinary", 1, CL_INVALID_BINARY, true);
    return context;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static oclet_context *context;
    if (!context)
        context = open_context();
    text file = {0};
    text_append(&file, (const char *)data, size - MIN(size, sizeof(digest)));
    digest checksum = digest_of(file.data, file.length);
    wire_put_number(&file, checksum.low);
    wire_put_number(&file, checksum.high);
    oclet_program *program = oclet_program_build(context, &(oclet_program_desc){.saved = {file.data, file.length}});
    REQUIRE(!program || oclet_program_source(program, 0).text);
    oclet_release(program);
    text_free(&file);
    return 0;
}
