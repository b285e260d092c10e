#include "picture/png_metadata.h"

#include "base/error.h"
#include "base/util.h"
#include "picture/pixels.h"
#include "picture/png_text.h"

#include <jpeglib.h>
#include <math.h>

enum { NAME_BYTES = 4, DENSITY_BYTES = 9 };

#define KEYWORD_IPTC KEYWORD_RAW "iptc"

static bool is_among(const metadata_item *chunk, const char *names) {
    return text_has_word(names, chunk->chunk_name, NAME_BYTES);
}

// Some writers give the bare records, which a JPEG file holds as a resource.
static oclet_status take_iptc(oclet_metadata *self, const text *iptc) {
    png_byte head[12] = "8BIM\4\4";
    png_save_uint_32(head + 8, (png_uint_32)iptc->length);
    bool is_bare = *text_string(iptc) == '\x1c';
    text *resources = &self->descriptions.resources;
    TRY(metadata_append(self, resources, head, is_bare ? sizeof head : 0));
    return metadata_append(self, resources, iptc->data, iptc->length + (is_bare && iptc->length % 2));
}

// The first of each kind is a description, and NULL stands for any other text.
static text *description_for(descriptions *all, const char *keyword) {
    bool is_exif = strcmp(keyword, KEYWORD_RAW "exif") == 0 || strcmp(keyword, KEYWORD_RAW "APP1") == 0;
    text *found = is_exif                              ? &all->exif
                  : strcmp(keyword, KEYWORD_XMP) == 0  ? &all->xmp
                  : strcmp(keyword, KEYWORD_IPTC) == 0 ? &all->resources
                                                       : NULL;
    return found && found->length == 0 ? found : NULL;
}

// What is unpacked counts against the limit whether or not it is kept, which bounds the time.
static oclet_status take_description(oclet_metadata *self, const metadata_item *chunk, text *into) {
    text contents = {0}, bytes = {0};
    size_t budget = MAX_METADATA_BYTES - self->bytes;
    bool whole = png_text_unpack(chunk, &budget, &contents);
    self->bytes = MAX_METADATA_BYTES - budget;
    if (whole && into != &self->descriptions.xmp)
        raw_profile_read(text_string(&contents), &bytes);
    oclet_status status = OCLET_OK;
    if (contents.failed || bytes.failed)
        status = error_out_of_memory();
    else if (!whole)
        metadata_leave_out(self, "metadata that is damaged or too large");
    else if (into == &self->descriptions.xmp)
        status = metadata_append(self, into, contents.data, contents.length);
    else if (into == &self->descriptions.exif)
        status = metadata_take_exif(self, (oclet_bytes){text_string(&bytes), bytes.length});
    else
        status = take_iptc(self, &bytes);
    text_free(&contents);
    text_free(&bytes);
    return status;
}

// A capital last letter forbids copying a chunk to other pixels, except by a program that knows what it means.
static bool outlasts_pixels(const metadata_item *chunk) {
    return chunk->chunk_name[NAME_BYTES - 1] >= 'a' || is_among(chunk, "sRGB cICP mDCV cLLI tIME sPLT sCAL pCAL sTER");
}

oclet_status png_metadata_take(oclet_metadata *self, const png_unknown_chunk *given) {
    metadata_item chunk = {.data = given->data, .size = given->size};
    memcpy(chunk.chunk_name, given->name, NAME_BYTES);
    const char *keyword = png_text_keyword(&chunk);
    text *description = keyword ? description_for(&self->descriptions, keyword) : NULL;
    if (description)
        return take_description(self, &chunk, description);
    if (is_among(&chunk, "eXIf") && chunk.size > 0) {
        text_free(&self->descriptions.exif);
        return metadata_take_exif(self, (oclet_bytes){chunk.data, chunk.size});
    }
    if (is_among(&chunk, "pHYs") && chunk.size == DENSITY_BYTES)
        self->density = (density){png_get_uint_32(chunk.data), png_get_uint_32(chunk.data + 4),
                                  chunk.data[8] == PNG_RESOLUTION_METER ? PER_METRE : PER_NOTHING};
    else if (is_among(&chunk, "fdAT"))
        metadata_leave_out(self, "the other frames of its animation");
    else if (outlasts_pixels(&chunk))
        return metadata_add_item(self, chunk);
    else if (!is_among(&chunk, "acTL fcTL hIST sBIT iDOT dSIG")) // these say only how the old pixels were stored
        metadata_leave_out(self, "a chunk that must not be copied to other pixels");
    return OCLET_OK;
}

void png_metadata_take_background(oclet_metadata *self, png_structp png, png_infop info) {
    png_color_16p colour;
    if (!(self->has_background = png_get_bKGD(png, info, &colour)))
        return;
    int bits = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE ? 8 : png_get_bit_depth(png, info);
    const png_uint_16 samples[] = {colour->red, colour->green, colour->blue};
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        self->background[i] = (uint16_t)(samples[i] * (UINT16_MAX / ((1u << bits) - 1)));
}

static void write_chunk(png_structp png, const char *name, const void *data, size_t size) {
    png_write_chunk(png, (png_const_bytep)name, data, size);
}

static void write_background(png_structp png, const oclet_picture *picture) {
    png_byte data[6];
    for (size_t i = 0; i < 3; i++)
        png_save_uint_16(data + 2 * i, (unsigned)picture->metadata->background[i] >> (16 - picture->file_bits));
    write_chunk(png, "bKGD", data, has_colour(picture->channels) ? 6 : 2);
}

static void write_density(png_structp png, density given) {
    double scale = given.unit == PER_INCH ? 1 / METRES_PER_INCH : given.unit == PER_CENTIMETRE ? 100 : 1;
    png_byte data[DENSITY_BYTES] = {[8] = given.unit != PER_NOTHING};
    png_save_uint_32(data, (png_uint_32)llround(given.x * scale));
    png_save_uint_32(data + 4, (png_uint_32)llround(given.y * scale));
    write_chunk(png, "pHYs", data, sizeof data);
}

static void write_text(png_structp png, const char *keyword, const char *contents, size_t length, text *data) {
    data->length = 0;
    const char *name = png_text_pack(keyword, (oclet_bytes){contents, length}, strcmp(keyword, KEYWORD_XMP) == 0, data);
    if (length > 0 && !data->failed)
        write_chunk(png, name, data->data, data->length);
}

// The picture may have been given another colour space since it was read.
static bool is_srgb(const oclet_picture *picture) {
    const oclet_colour_space *space = &picture->colour_space;
    return !profile_suits(space->profile, picture->channels) &&
           (space->gamma == 0 || fabs(space->gamma * 2.2 - 1) < 0.05);
}

oclet_status png_metadata_write(png_structp png, const oclet_picture *picture, const descriptions *fitted,
                                text scratch[2]) {
    const oclet_metadata *self = picture->metadata;
    if (self->has_background)
        write_background(png, picture);
    if (self->density.x && self->density.y)
        write_density(png, metadata_density(self));
    if (fitted->exif.length > 0)
        write_chunk(png, "eXIf", fitted->exif.data, fitted->exif.length);
    write_text(png, KEYWORD_XMP, text_string(&fitted->xmp), fitted->xmp.length, &scratch[0]);
    if (fitted->resources.length > 0) {
        raw_profile_write(&fitted->resources, "iptc", &scratch[1]);
        write_text(png, KEYWORD_IPTC, text_string(&scratch[1]), scratch[1].length, &scratch[0]);
    }
    for (size_t i = 0; i < self->item_count; i++) {
        const metadata_item *item = &self->items[i];
        if (item->marker == JPEG_COM)
            write_text(png, KEYWORD_COMMENT, (const char *)item->data, strlen((const char *)item->data), &scratch[0]);
        else if (!item->marker && (!is_among(item, "sRGB") || is_srgb(picture)))
            write_chunk(png, item->chunk_name, item->data, item->size);
    }
    return scratch[0].failed || scratch[1].failed ? error_out_of_memory() : OCLET_OK;
}
