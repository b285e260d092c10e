#include "picture/jpeg_metadata.h"

#include "base/error.h"
#include "base/util.h"
#include "picture/png_text.h"

#include <math.h>

// A segment's kind is its marker and the bytes that it starts with, the final NUL among them.
typedef struct segment_kind {
    int marker;
    const char *start;
    size_t length;
} segment_kind;

/* clang-format off */
#define KIND(application, start) {JPEG_APP0 + (application), start, sizeof(start)}
/* clang-format on */
static const segment_kind exif_segment = KIND(1, EXIF_PREFIX), xmp_segment = KIND(1, "http://ns.adobe.com/xap/1.0/"),
                          resources_segment = KIND(13, "Photoshop 3.0"), index_segment = KIND(2, "MPF"),
                          gain_map_segment = KIND(2, "urn:iso:std:iso:ts:21496:-1");

static bool is_kind(int marker, oclet_bytes segment, segment_kind kind) {
    return marker == kind.marker && bytes_start_with(segment, kind.start, kind.length);
}

static oclet_status append_body(oclet_metadata *self, text *into, oclet_bytes segment, segment_kind kind) {
    return metadata_append(self, into, (const char *)segment.data + kind.length, segment.size - kind.length);
}

oclet_status jpeg_metadata_take(oclet_metadata *self, int marker, oclet_bytes segment) {
    descriptions *all = &self->descriptions;
    if (is_kind(marker, segment, exif_segment) && all->exif.length == 0)
        return metadata_take_exif(self, segment);
    if (is_kind(marker, segment, xmp_segment) && all->xmp.length == 0)
        return append_body(self, &all->xmp, segment, xmp_segment);
    if (is_kind(marker, segment, resources_segment))
        return append_body(self, &all->resources, segment, resources_segment);
    // These tell of pictures that follow this one's end, where they are noticed.
    if (is_kind(marker, segment, index_segment) || is_kind(marker, segment, gain_map_segment))
        return OCLET_OK;
    return metadata_add_item(self, (metadata_item){"", marker, (uint8_t *)segment.data, segment.size});
}

// JFIF numbers its units as density_unit does, and always has a density: 1 to 1 says nothing.
void jpeg_metadata_take_density(oclet_metadata *self, j_decompress_ptr codec) {
    if (codec->density_unit <= PER_CENTIMETRE && (codec->density_unit || codec->X_density != codec->Y_density))
        self->density = (density){codec->X_density, codec->Y_density, (density_unit)codec->density_unit};
}

void jpeg_metadata_set_density(const oclet_metadata *self, j_compress_ptr codec) {
    density given = metadata_density(self);
    double scale = given.unit == PER_METRE ? METRES_PER_INCH : 1;
    long long x = llround(given.x * scale), y = llround(given.y * scale);
    if (MIN(x, y) == 0 || MAX(x, y) > UINT16_MAX)
        return;
    codec->density_unit = (UINT8)(given.unit == PER_METRE ? PER_INCH : given.unit);
    codec->X_density = (UINT16)x;
    codec->Y_density = (UINT16)y;
}

static void write_bytes(j_compress_ptr codec, const char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        jpeg_write_m_byte(codec, (uint8_t)bytes[i]);
}

static void write_segments(j_compress_ptr codec, segment_kind kind, const text *body) {
    for (size_t done = 0, size; done < body->length; done += size) {
        size = MIN(body->length - done, MAX_SEGMENT_BYTES - kind.length);
        jpeg_write_m_header(codec, kind.marker, (unsigned)(kind.length + size));
        write_bytes(codec, kind.start, kind.length);
        write_bytes(codec, body->data + done, size);
    }
}

static void write_if_it_fits(j_compress_ptr codec, segment_kind kind, const text *body) {
    if (body->length <= MAX_SEGMENT_BYTES - kind.length)
        write_segments(codec, kind, body);
}

// As "Author: A. Person", but a comment as it is.
static void write_as_comment(j_compress_ptr codec, const metadata_item *chunk, size_t *budget, text *comment) {
    const char *keyword = png_text_keyword(chunk);
    if (!keyword || strncmp(keyword, KEYWORD_RAW, strlen(KEYWORD_RAW)) == 0)
        return;
    comment->length = 0;
    if (strcmp(keyword, KEYWORD_COMMENT) != 0)
        text_print(comment, "%s: ", keyword);
    if (png_text_unpack(chunk, budget, comment))
        write_segments(codec, (segment_kind){JPEG_COM}, comment);
}

oclet_status jpeg_metadata_write(j_compress_ptr codec, const oclet_metadata *self, const descriptions *fitted,
                                 text *scratch) {
    write_if_it_fits(codec, exif_segment, &fitted->exif);
    write_if_it_fits(codec, xmp_segment, &fitted->xmp);
    write_segments(codec, resources_segment, &fitted->resources);
    size_t budget = MAX_METADATA_BYTES;
    for (size_t i = 0; i < self->item_count; i++) {
        const metadata_item *item = &self->items[i];
        if (item->marker)
            jpeg_write_marker(codec, item->marker, item->data, (unsigned)item->size);
        else
            write_as_comment(codec, item, &budget, scratch);
    }
    return scratch->failed ? error_out_of_memory() : OCLET_OK;
}
