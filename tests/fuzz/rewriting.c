/* Reads any bytes as what oclet-gen is asked and what it answers. Their last ones are also put into words as a kernel's
 * fault, since an unchecked access may have overwritten its log. */
#include "wire.h"

#include "program/check/report.h"
#include "program/check/twin.h"

static void check_round_trip(const rewriting *read, const text *file) {
    text written = {0};
    rewriting_write(read, &written);
    REQUIRE(written.length <= file->length && memcmp(written.data, file->data, written.length - sizeof(digest)) == 0);
    text_free(&written);
}

// Any site may be paired with any kind of argument.
static void check_report(twin *checked, const struct bad_index *fault) {
    static const oclet_parameter parameters[] = {{.name = "buffer"}, {.name = "image"}, {.name = "number"}};
    static const given_argument arguments[COUNT_OF(parameters)] = {
        {{"it"}, .bound = 400, .element_bytes = 4},
        {{"it"}, .image_bound = {{4, 3, 1, PIXELS_FLOAT}}, .format = {CL_RGBA, CL_FLOAT}},
    };
    oclet_program program = {.twin = checked};
    const oclet_kernel kernel = {.base.whole = &program.base,
                                 .signature = {.name = "k", .parameters = parameters, .parameter_count = 3}};
    text message = {0};
    report_fault(&kernel, &(checked_range){2, {0, 5}, {13, 7, 1}}, arguments, fault, &message);
    REQUIRE(strstr(text_string(&message), "k: "));
    text_free(&message);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct bad_index fault = {0};
    size_t tail = MIN(size, sizeof fault);
    memcpy(&fault, data + size - tail, tail);
    text file = with_checksum(data, size - tail);
    rewriting_request request;
    REQUIRE(rewriting_request_read(&request, bytes_of(&file)) || strlen(request.code) < file.length);
    twin checked = {0};
    if (!rewriting_read(&checked.rewriting, bytes_of(&file))) {
        check_round_trip(&checked.rewriting, &file);
        check_report(&checked, &fault);
    }
    rewriting_free(&checked.rewriting);
    text_free(&file);
    return 0;
}
