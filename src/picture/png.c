/* PNG, through libpng. Its errors jump back to the function that called setjmp, which is all that function does. */
#include "base/error.h"
#include "base/util.h"
#include "picture/codec.h"
#include "picture/orientation.h"
#include "picture/pixels.h"

#include <png.h>
#include <string.h>

enum { MAX_CHUNK_BYTES = 64 << 20, CHUNK_NAME_BYTES = 5 };

// libpng clears two rows before it reads any, however short the file is.
enum { MAX_WIDTH = 1 << 22 };

// On photographs, zlib's default of 6 takes about five times as long for a file that is a tenth smaller.
enum { COMPRESSION_LEVEL = 3 };

// These are about what was mended or left out, such as a faulty profile.
static void ignore_warning(png_structp png, const char *message) {
    (void)png, (void)message;
}

static void use_host_byte_order(png_structp png) {
    if (oclet_host_byte_order() == OCLET_LITTLE_ENDIAN)
        png_set_swap(png);
}

static void on_read_error(png_structp png, const char *message) {
    decoding *self = png_get_error_ptr(png);
    self->failure = decoding_fail(self, "PNG", feof(self->stream) ? NULL : message);
    png_longjmp(png, 1);
}

// libpng drops a faulty tRNS chunk, which does no harm only beside an alpha channel.
static void on_read_warning(png_structp png, const char *message) {
    if (strstr(message, "tRNS: ") == message && !strstr(message, "alpha channel"))
        png_error(png, message);
}

static void set_reading_rules(png_structp png) {
    // Nothing else is unpacked, so compressed text costs no time or memory.
    static const png_byte wanted[] = "cHRM\0eXIf\0gAMA\0iCCP\0sRGB";
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, wanted, sizeof wanted / CHUNK_NAME_BYTES);
    png_set_chunk_malloc_max(png, MAX_CHUNK_BYTES);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    // By default a damaged tRNS chunk is dropped, and the transparency with it.
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
}

static oclet_status read_metadata(decoding *self, png_structp png, png_infop info) {
    png_bytep bytes;
    png_uint_32 size;
    if (png_get_eXIf_1(png, info, &size, &bytes))
        self->orientation = orientation_read((oclet_bytes){bytes, size});
    if (png_get_valid(png, info, PNG_INFO_sRGB))
        return OCLET_OK;
    double *xy = self->picture->colour_space.chromaticities;
    png_get_cHRM(png, info, &xy[0], &xy[1], &xy[2], &xy[3], &xy[4], &xy[5], &xy[6], &xy[7]);
    png_get_gAMA(png, info, &self->picture->colour_space.gamma);
    png_charp name;
    int method;
    return png_get_iCCP(png, info, &name, &method, &bytes, &size) ? picture_keep_profile(self->picture, bytes, size)
                                                                  : OCLET_OK;
}

// Each row starts with its indices. libpng's own expansion would make those past the palette black.
static void look_up_palette(const oclet_picture *picture, png_structp png, png_infop info) {
    png_colorp colours = NULL;
    png_bytep alphas = NULL;
    int colour_count = 0, alpha_count = 0;
    png_get_PLTE(png, info, &colours, &colour_count);
    png_get_tRNS(png, info, &alphas, &alpha_count, NULL);
    for (size_t y = 0; y < picture->height; y++) {
        uint8_t *row = row_at(picture, y);
        for (size_t x = picture->width; x-- > 0;) {
            uint8_t index = row[x], *pixel = row + x * picture->channels;
            if (index >= colour_count)
                png_error(png, "a pixel's colour is not in the palette");
            pixel[0] = colours[index].red;
            pixel[1] = colours[index].green;
            pixel[2] = colours[index].blue;
            if (has_alpha(picture->channels))
                pixel[3] = index < alpha_count ? alphas[index] : UINT8_MAX;
        }
    }
}

static oclet_status read_file(decoding *self, png_structp png, png_infop info) {
    set_reading_rules(png);
    png_init_io(png, self->stream);
    png_read_info(png, info);
    int kind = png_get_color_type(png, info);
    bool indexed = kind == PNG_COLOR_TYPE_PALETTE;
    bool alpha = (kind & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, info, PNG_INFO_tRNS);
    TRY(decoding_make_picture(self, png_get_image_width(png, info), png_get_image_height(png, info),
                              channels_with(kind & PNG_COLOR_MASK_COLOR, alpha),
                              indexed ? 8 : png_get_bit_depth(png, info)));
    if (self->picture->width > MAX_WIDTH)
        return FAIL_INVALID("%s is %zu pixels wide, more than the limit of %d", self->name, self->picture->width,
                            MAX_WIDTH);
    if (indexed)
        png_set_packing(png);
    else
        png_set_expand(png);
    use_host_byte_order(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (png_get_rowbytes(png, info) > (size_t)self->picture->row_bytes)
        png_error(png, "its chunks disagree about its channels");
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < self->picture->height; y++)
            png_read_row(png, row_at(self->picture, y), NULL);
    png_read_end(png, info);
    if (indexed)
        look_up_palette(self->picture, png, info);
    return read_metadata(self, png, info);
}

static oclet_status try_read(decoding *self, png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png)))
        return self->failure;
    return read_file(self, png, info);
}

oclet_status decode_png(decoding *self) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, self, on_read_error, on_read_warning);
    png_infop info = png_create_info_struct(png);
    oclet_status status = info ? try_read(self, png, info) : error_out_of_memory();
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}

static void on_write_error(png_structp png, const char *message) {
    oclet_set_error(OCLET_ERROR_INVALID, CL_SUCCESS, "cannot encode the picture as PNG: %s", message);
    png_longjmp(png, 1);
}

static void describe_colour_space(const oclet_picture *picture, png_structp png, png_infop info) {
    const oclet_colour_space *space = &picture->colour_space;
    const double *xy = space->chromaticities;
    if (profile_suits(space->profile, picture->channels))
        png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, space->profile.data,
                     (png_uint_32)space->profile.size);
    if (space->gamma != 0)
        png_set_gAMA(png, info, space->gamma);
    if (xy[1] != 0)
        png_set_cHRM(png, info, xy[0], xy[1], xy[2], xy[3], xy[4], xy[5], xy[6], xy[7]);
}

static void write_file(const oclet_picture *picture, FILE *stream, png_structp png, png_infop info) {
    int kind = (has_colour(picture->channels) ? PNG_COLOR_MASK_COLOR : 0) |
               (has_alpha(picture->channels) ? PNG_COLOR_MASK_ALPHA : 0);
    png_init_io(png, stream);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_benign_errors(png, true); // a profile that libpng finds fault with is left out
    png_set_compression_level(png, COMPRESSION_LEVEL);
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height, (int)picture->file_bits, kind,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    describe_colour_space(picture, png, info);
    png_write_info(png, info);
    use_host_byte_order(png);
    png_set_packing(png); // keeps the low bits of a sample, and one that was scaled to 255 only repeats them
    for (size_t y = 0; y < picture->height; y++)
        png_write_row(png, row_at(picture, y));
    png_write_end(png, NULL);
}

static oclet_status try_write(const oclet_picture *picture, FILE *stream, png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png)))
        return OCLET_ERROR_INVALID;
    write_file(picture, stream, png, info);
    return OCLET_OK;
}

oclet_status encode_png(const oclet_picture *picture, FILE *stream) {
    if (MAX(picture->width, picture->height) > PNG_UINT_31_MAX)
        return FAIL_INVALID("a PNG file is at most %u pixels wide or high, and the picture is %zu x %zu",
                            PNG_UINT_31_MAX, picture->width, picture->height);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_write_error, ignore_warning);
    png_infop info = png_create_info_struct(png);
    oclet_status status = info ? try_write(picture, stream, png, info) : error_out_of_memory();
    png_destroy_write_struct(&png, &info);
    return status;
}
