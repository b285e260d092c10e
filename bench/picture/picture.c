/* Picture files beside libpng's and libjpeg's own simplest calls, and `oclet filter` beside a program that uses those.
 */
#include "bare.h"
#include "folder.h"
#include "pair.h"
#include "subcommand.h"

#include <oclet/picture.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h> // needs stdio.h first
#include <png.h>

struct workbench {
    oclet_picture picture; // RGB
};

static int write_png(const char *path, const void *pixels, size_t width, size_t height, png_uint_32 format) {
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = (png_uint_32)width, .height = (png_uint_32)height, format};
    return !png_image_write_to_file(&image, "new", false, pixels, 0, NULL) || folder_commit("new", path);
}

static void *read_png(const char *path, png_uint_32 format, png_image *image) {
    *image = (png_image){.version = PNG_IMAGE_VERSION};
    REQUIRE(png_image_begin_read_from_file(image, path));
    image->format = format;
    void *pixels = malloc(PNG_IMAGE_SIZE(*image));
    REQUIRE(pixels && png_image_finish_read(image, NULL, pixels, 0, NULL));
    return pixels;
}

static int write_jpeg(const oclet_picture *picture) {
    struct jpeg_compress_struct codec = {.err = jpeg_std_error(&(struct jpeg_error_mgr){0})};
    FILE *file = fopen("new", "wb");
    REQUIRE(file);
    jpeg_create_compress(&codec);
    jpeg_stdio_dest(&codec, file);
    codec.image_width = (JDIMENSION)picture->width;
    codec.image_height = (JDIMENSION)picture->height;
    codec.input_components = 3;
    codec.in_color_space = JCS_RGB;
    jpeg_set_defaults(&codec);
    jpeg_set_quality(&codec, 90, TRUE);
    codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = 1; // colour in full, as at that quality
    jpeg_start_compress(&codec, TRUE);
    for (size_t y = 0; y < picture->height; y++)
        jpeg_write_scanlines(&codec, &(JSAMPROW){(JSAMPROW)picture->pixels + 3 * y * picture->width}, 1);
    jpeg_finish_compress(&codec);
    jpeg_destroy_compress(&codec);
    return fclose(file) || folder_commit("new", "bare.jpg");
}

static void *read_jpeg(const char *path) {
    struct jpeg_decompress_struct codec = {.err = jpeg_std_error(&(struct jpeg_error_mgr){0})};
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    jpeg_create_decompress(&codec);
    jpeg_stdio_src(&codec, file);
    jpeg_read_header(&codec, TRUE);
    jpeg_start_decompress(&codec);
    size_t row_bytes = 3 * (size_t)codec.output_width;
    JSAMPROW pixels = malloc(row_bytes * codec.output_height);
    REQUIRE(pixels);
    for (size_t y = 0; y < codec.output_height; y++)
        jpeg_read_scanlines(&codec, &(JSAMPROW){pixels + y * row_bytes}, 1);
    jpeg_destroy_decompress(&codec);
    fclose(file);
    return pixels;
}

static cl_mem make_bare_image(const png_image *shape, void *pixels) {
    return clCreateImage(bench_bare_context(), pixels ? CL_MEM_COPY_HOST_PTR : 0,
                         &(cl_image_format){CL_RGBA, CL_UNORM_INT8},
                         &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, shape->width, shape->height}, pixels, NULL);
}

static int load_bare_image(void) {
    png_image shape;
    void *pixels = read_png("ours.png", PNG_FORMAT_RGBA, &shape);
    int failed = clReleaseMemObject(make_bare_image(&shape, pixels));
    free(pixels);
    return failed;
}

static int load(const char *path) {
    oclet_picture *picture = oclet_picture_load(&(oclet_picture_desc){.path = path});
    oclet_picture_free(picture);
    return !picture;
}

// clang-format off
PAIR(save_png, oclet_picture_save(&w->picture, "ours.png", NULL),
     write_png("bare.png", w->picture.pixels, w->picture.width, w->picture.height, PNG_FORMAT_RGB))
PAIR(save_jpeg, oclet_picture_save(&w->picture, "ours.jpg", NULL), write_jpeg(&w->picture))
PAIR(load_png, load("ours.png"), (free(read_png("ours.png", PNG_FORMAT_RGB, &(png_image){0})), 0))
PAIR(load_jpeg, load("ours.jpg"), (free(read_jpeg("ours.jpg")), 0))
PAIR(png_to_image, made_and_released(oclet_image_load(bench_context(), &(oclet_picture_desc){.path = "ours.png"})),
     load_bare_image())
// clang-format on

static const char filter[] = "kernel void swap(read_only image2d_t in, write_only image2d_t out) {\n"
                             "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
                             "    write_imagef(out, at, read_imagef(in, at).zyxw);\n"
                             "}\n";

BENCH_CHILD(bare_filter) {
    png_image shape;
    void *pixels = read_png(argument, PNG_FORMAT_RGBA, &shape);
    cl_kernel kernel = bare_kernel_from_file("swap.cl", "swap");
    cl_mem in = make_bare_image(&shape, pixels), out = make_bare_image(&shape, NULL);
    const size_t size[] = {shape.width, shape.height, 1};
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), &in) || clSetKernelArg(kernel, 1, sizeof(cl_mem), &out) ||
         clEnqueueNDRangeKernel(bench_bare_queue(), kernel, 2, NULL, size, NULL, 0, NULL, NULL) ||
         clEnqueueReadImage(bench_bare_queue(), out, CL_TRUE, (size_t[3]){0}, size, 0, 0, pixels, 0, NULL, NULL) ||
         write_png("bare.png", pixels, shape.width, shape.height, PNG_FORMAT_RGBA));
    free(pixels);
}

static void require_pixels(const char *path, const void *expected) {
    png_image shape;
    void *pixels = read_png(path, PNG_FORMAT_RGB, &shape);
    MUST(memcmp(pixels, expected, PNG_IMAGE_SIZE(shape)));
    free(pixels);
}

static void time_filter(const char *detail) {
    folder_write("swap.cl", filter, strlen(filter));
    if (!subcommand_time(bench_title("oclet filter, %s", detail),
                         WORDS("filter", "swap.cl", "ours.png", "-o", "out.png"),
                         CHILD_WORDS("bare_filter", "ours.png")))
        return;
    void *expected = read_png("bare.png", PNG_FORMAT_RGB, &(png_image){0});
    require_pixels("out.png", expected);
    free(expected);
}

// Slopes with a little noise, which compress about as a photograph does.
static void time_size(size_t width, size_t height, const char *detail) {
    uint8_t *pixels = malloc(3 * width * height);
    REQUIRE(pixels);
    for (size_t i = 0; i < 3 * width * height; i++)
        pixels[i] = (uint8_t)(i / 3 % width / 5 + i / 3 / width / 3 + i % 3 * 40 + (i * i * 2654435761u >> 29 & 7));
    workbench w = {{width, height, 3, OCLET_UCHAR, pixels}};
    const pair *const pairs[] = {&save_png, &save_jpeg, &load_png, &load_jpeg};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        pair_time(pairs[i], &w, 1, detail);
    require_pixels("ours.png", pixels);
    free(pixels);
    if (bench_device()->images) {
        pair_time(&png_to_image, &w, 1, detail);
        time_filter(detail);
    }
}

BENCH(picture) {
    folder_enter();
    time_size(13, 7, "13 x 7");
    time_size(1279, 719, "1279 x 719");
    folder_leave();
}
