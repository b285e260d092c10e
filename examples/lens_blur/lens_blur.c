/* lens_blur IN OUT RADIUS spreads each pixel over a disc, as a lens that is out of focus does. By FFT, a wide disc
 * costs little more than a narrow one. Run it in the folder that holds lens_blur.cl. */
#include <oclet/math.h>
#include <oclet/picture.h>

#include <stdio.h>
#include <stdlib.h>

static bool blur(oclet_context *ctx, const char *from, const char *to, int radius) {
    oclet_queue *q = oclet_queue_create(ctx, NULL);
    oclet_program *prog = oclet_program_build(ctx, &(oclet_program_desc){.path = "lens_blur.cl"});
    oclet_image *image = prog ? oclet_image_load(ctx, &(oclet_picture_desc){.path = from}) : NULL;
    if (!image)
        return false;

    // Any size will do, even a prime one.
    const size_t *size = oclet_image_get_info(image)->size;
    size_t w = size[0] + 2 * (size_t)radius, h = size[1] + 2 * (size_t)radius, spectrum = (w / 2 + 1) * h;
    oclet_buffer *planes = oclet_buffer_create(ctx, &(oclet_buffer_desc){.type = OCLET_FLOAT, .count = 5 * w * h});
    oclet_buffer *spectra = oclet_buffer_create(ctx, &(oclet_buffer_desc){.type = OCLET_FLOAT2, .count = 5 * spectrum});
    const oclet_fft_desc there = {.in = planes, .out = spectra, .size = {w, h}, .batch = 5};
    const oclet_fft_desc back = {.in = spectra, .out = planes, .size = {w, h}, .batch = 5, .inverse = true};

    return !(oclet_run(q, oclet_program_kernel(prog, "split"), OCLET_RANGE(w, h), image, planes, radius) ||
             oclet_fft(q, &there, NULL) ||
             oclet_run(q, oclet_program_kernel(prog, "convolve"), OCLET_RANGE(spectrum), spectra, spectrum) ||
             oclet_fft(q, &back, NULL) ||
             oclet_run(q, oclet_program_kernel(prog, "join"), OCLET_RANGE(size[0], size[1]), planes, image, radius) ||
             oclet_image_save(q, image, to, NULL));
}

int main(int argc, char **argv) {
    char *end = NULL;
    long radius = argc == 4 ? strtol(argv[3], &end, 10) : 0;
    if (radius < 1 || radius > 4096 || *end) {
        fprintf(stderr, "usage: lens_blur IN OUT RADIUS, in pixels from 1 to 4096\n");
        return 2;
    }
    oclet_context *ctx = oclet_context_create(NULL);
    bool done = blur(ctx, argv[1], argv[2], (int)radius);
    if (!done)
        fprintf(stderr, "%s\n", oclet_last_error()->message);
    return oclet_context_close(ctx) || !done;
}
