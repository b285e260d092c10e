/* JPEG, through libjpeg-turbo. Its errors jump back to the function that called setjmp, which is all that function
 * does. */
#include "base/error.h"
#include "base/util.h"
#include "picture/codec.h"
#include "picture/orientation.h"
#include "picture/pixels.h"

#include <jpeglib.h>

#include <jerror.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

enum { EXIF_MARKER = JPEG_APP0 + 1, PROFILE_MARKER = JPEG_APP0 + 2, WHOLE_MARKER = 0xffff };

// Encoders write about ten. Each costs a pass over the picture, however few bytes it has.
enum { MAX_SCANS = 100 };

// From this quality on, colour is kept for every pixel rather than for each 2 x 2.
enum { FULL_COLOUR_QUALITY = 90 };

// 255 markers, less the header of each.
enum { MAX_PROFILE_BYTES = 255 * (WHOLE_MARKER - 16) };

typedef struct trap {
    struct jpeg_error_mgr manager; // first, so that the library's pointer to it leads here
    jmp_buf back;
    char message[JMSG_LENGTH_MAX];
} trap;

static void on_error(j_common_ptr codec) {
    trap *self = (trap *)codec->err;
    self->manager.format_message(codec, self->message);
    longjmp(self->back, 1);
}

// libjpeg only warns of damage, and fills in grey. The few warnings that leave the pixels right are let pass.
static void on_message(j_common_ptr codec, int level) {
    int code = codec->err->msg_code;
    bool in_header = codec->is_decompressor && ((j_decompress_ptr)codec)->input_scan_number == 0;
    bool harmless = code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL || code == JWRN_BOGUS_ICC ||
                    (code == JWRN_EXTRANEOUS_DATA && in_header);
    if (level < 0 && !harmless)
        on_error(codec);
}

static struct jpeg_error_mgr *trap_set(trap *self) {
    jpeg_std_error(&self->manager);
    self->manager.error_exit = on_error;
    self->manager.emit_message = on_message;
    return &self->manager;
}

static oclet_status explain(const decoding *self, const trap *sprung) {
    switch (sprung->manager.msg_code) {
    case JERR_OUT_OF_MEMORY:
        return error_out_of_memory();
    case JERR_NO_SOI:
        return FAIL_INVALID("%s is neither a PNG nor a JPEG file", self->name);
    case JERR_BAD_PRECISION:
    case JERR_SOF_UNSUPPORTED:
    case JERR_CONVERSION_NOTIMPL:
        return FAIL(OCLET_ERROR_UNSUPPORTED,
                    "%s is a kind of JPEG file that is not read, such as 12-bit or lossless: %s", self->name,
                    sprung->message);
    default:
        return decoding_fail(self, "JPEG", sprung->manager.msg_code == JWRN_JPEG_EOF ? NULL : sprung->message);
    }
}

static oclet_status read_metadata(decoding *self, j_decompress_ptr codec) {
    static const char exif[] = "Exif\0";
    for (jpeg_saved_marker_ptr each = codec->marker_list; each; each = each->next) {
        if (each->marker == EXIF_MARKER && each->data_length > sizeof exif && !memcmp(each->data, exif, sizeof exif)) {
            self->orientation =
                orientation_read((oclet_bytes){each->data + sizeof exif, each->data_length - sizeof exif});
            break;
        }
    }
    JOCTET *profile;
    unsigned size;
    if (!jpeg_read_icc_profile(codec, &profile, &size))
        return OCLET_OK;
    oclet_status status = picture_keep_profile(self->picture, profile, size);
    free(profile);
    return status;
}

// As Photoshop and every reader since have it, 255 stands for no ink.
static void inks_to_rgb(const JSAMPLE *inks, uint8_t *rgb, size_t count) {
    for (; count > 0; count--, inks += 4)
        for (int i = 0; i < 3; i++)
            *rgb++ = (uint8_t)((inks[i] * inks[3] + UINT8_MAX / 2) / UINT8_MAX);
}

static void read_rows(j_decompress_ptr codec, const oclet_picture *picture) {
    JSAMPARRAY inks = codec->out_color_space == JCS_CMYK
                          ? codec->mem->alloc_sarray((j_common_ptr)codec, JPOOL_IMAGE, 4 * codec->output_width, 1)
                          : NULL;
    while (codec->output_scanline < codec->output_height) {
        JSAMPROW row = row_at(picture, codec->output_scanline);
        jpeg_read_scanlines(codec, inks ? inks : &row, 1);
        if (inks)
            inks_to_rgb(*inks, row, picture->width);
    }
}

// Cameras pad a scan with zeros. Any other bytes left over mean that decoding lost its place.
static void skip_padding(j_decompress_ptr codec) {
    struct jpeg_source_mgr *input = codec->src;
    while (!codec->unread_marker && (input->bytes_in_buffer > 0 || input->fill_input_buffer(codec)) &&
           *input->next_input_byte == 0)
        input->skip_input_data(codec, 1);
}

static oclet_status read_scans(const decoding *self, j_decompress_ptr codec) {
    for (int reached; (reached = jpeg_consume_input(codec)) != JPEG_REACHED_EOI;) {
        if (reached == JPEG_SCAN_COMPLETED)
            skip_padding(codec);
        if (codec->input_scan_number > MAX_SCANS)
            return FAIL_INVALID("%s has more than the limit of %d progressive scans", self->name, MAX_SCANS);
    }
    jpeg_start_output(codec, codec->input_scan_number);
    read_rows(codec, self->picture);
    jpeg_finish_output(codec);
    return OCLET_OK;
}

static oclet_status read_file(decoding *self, j_decompress_ptr codec) {
    jpeg_create_decompress(codec);
    jpeg_stdio_src(codec, self->stream);
    jpeg_save_markers(codec, EXIF_MARKER, WHOLE_MARKER);
    jpeg_save_markers(codec, PROFILE_MARKER, WHOLE_MARKER);
    jpeg_read_header(codec, TRUE);
    if (codec->out_color_space == JCS_UNKNOWN)
        codec->out_color_space = JCS_RGB; // which the library then refuses
    TRY(decoding_make_picture(self, codec->image_width, codec->image_height,
                              codec->out_color_space == JCS_GRAYSCALE ? 1 : 3, 8));
    TRY(read_metadata(self, codec));
    codec->buffered_image = jpeg_has_multiple_scans(codec);
    jpeg_start_decompress(codec);
    if (codec->buffered_image) {
        TRY(read_scans(self, codec));
    } else {
        read_rows(codec, self->picture);
        skip_padding(codec);
    }
    jpeg_finish_decompress(codec);
    return OCLET_OK;
}

static oclet_status try_read(decoding *self, j_decompress_ptr codec, trap *errors) {
    if (setjmp(errors->back))
        return explain(self, errors);
    return read_file(self, codec);
}

oclet_status decode_jpeg(decoding *self) {
    trap errors;
    struct jpeg_decompress_struct codec = {.err = trap_set(&errors)};
    oclet_status status = try_read(self, &codec, &errors);
    jpeg_destroy_decompress(&codec);
    return status;
}

static void write_file(const oclet_picture *picture, unsigned quality, FILE *stream, j_compress_ptr codec) {
    jpeg_create_compress(codec);
    jpeg_stdio_dest(codec, stream);
    codec->image_width = (JDIMENSION)picture->width;
    codec->image_height = (JDIMENSION)picture->height;
    codec->input_components = (int)picture->channels;
    codec->in_color_space = has_colour(picture->channels) ? JCS_RGB : JCS_GRAYSCALE;
    jpeg_set_defaults(codec);
    jpeg_set_quality(codec, (int)quality, TRUE);
    if (quality >= FULL_COLOUR_QUALITY)
        codec->comp_info[0].h_samp_factor = codec->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(codec, TRUE);
    oclet_bytes profile = picture->colour_space.profile;
    if (profile_suits(profile, picture->channels) && profile.size <= MAX_PROFILE_BYTES)
        jpeg_write_icc_profile(codec, profile.data, (unsigned)profile.size);
    while (codec->next_scanline < codec->image_height)
        jpeg_write_scanlines(codec, &(JSAMPROW){row_at(picture, codec->next_scanline)}, 1);
    jpeg_finish_compress(codec);
}

static oclet_status try_write(const oclet_picture *picture, unsigned quality, FILE *stream, j_compress_ptr codec,
                              trap *errors) {
    if (setjmp(errors->back))
        return FAIL_INVALID("cannot encode the picture as JPEG: %s", errors->message);
    write_file(picture, quality, stream, codec);
    return OCLET_OK;
}

oclet_status encode_jpeg(const oclet_picture *picture, unsigned quality, FILE *stream) {
    if (MAX(picture->width, picture->height) > JPEG_MAX_DIMENSION)
        return FAIL_INVALID("a JPEG file is at most %ld pixels wide or high, and the picture is %zu x %zu",
                            JPEG_MAX_DIMENSION, picture->width, picture->height);
    trap errors;
    struct jpeg_compress_struct codec = {.err = trap_set(&errors)};
    oclet_status status = try_write(picture, quality, stream, &codec, &errors);
    jpeg_destroy_compress(&codec);
    return status;
}
