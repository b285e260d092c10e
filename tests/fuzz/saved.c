/* Loads any bytes as a saved program, with a checksum that has been made to fit. */
#include "fake_context.h"
#include "wire.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static oclet_context *context;
    if (!context) {
        context = open_fake_context();
        fake_add_kernel("get", "global int *out", NULL);
        // Signatures are read before the driver is asked, and the fake would abort on a changed binary.
        fake_fail_call("clCreateProgramWithBinary", 1, CL_INVALID_BINARY, true);
    }
    text file = with_checksum(data, size);
    oclet_program *program = oclet_program_build(context, &(oclet_program_desc){.saved = bytes_of(&file)});
    REQUIRE(!program || oclet_program_source(program, 0).text);
    oclet_release(program);
    text_free(&file);
    return 0;
}
