/* Loads any bytes as a picture. One that loads must come back from a PNG unchanged, and must save as a JPEG. */
#include "fuzz.h"

#include <oclet/picture.h>

static oclet_picture *load(const void *data, size_t size) {
    return oclet_picture_load(&(oclet_picture_desc){.file = {data, size}, .max_pixels = 1 << 14});
}

static void check_saving(const oclet_picture *picture) {
    size_t size;
    void *file = oclet_picture_encode(picture, &(oclet_encode_desc){.like = picture}, &size);
    REQUIRE(file);
    oclet_picture *again = load(file, size);
    REQUIRE(again && again->row_bytes == picture->row_bytes && again->height == picture->height);
    REQUIRE(memcmp(again->pixels, picture->pixels, picture->height * (size_t)picture->row_bytes) == 0);
    oclet_picture_free(again);
    free(file);
    REQUIRE(file = oclet_picture_encode(picture, &(oclet_encode_desc){OCLET_JPEG, .like = picture}, &size));
    free(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    oclet_picture *picture = load(data, size);
    if (picture)
        check_saving(picture);
    oclet_picture_free(picture);
    return 0;
}
