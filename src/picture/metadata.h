/* What a file holds beside its pixels and colour space, on its way to the next file. */
#pragma once

#include "base/os_file.h"
#include "base/text.h"

#include <oclet/picture.h>

#include <string.h>

/* The limit on all of a picture's metadata together, once it is decompressed. */
enum { MAX_METADATA_BYTES = 64 << 20 };

#define METRES_PER_INCH 0.0254
typedef enum density_unit { PER_NOTHING, PER_INCH, PER_CENTIMETRE, PER_METRE } density_unit;

typedef struct density {
    uint32_t x, y; /* zeros if the file does not say */
    density_unit unit;
} density;

/* A PNG chunk or a JPEG segment, as it was read. */
typedef struct metadata_item {
    char chunk_name[5];
    int marker;
    uint8_t *data;
    size_t size;
} metadata_item;

/* Either format can hold these, and they speak of the pixels, so they are edited for each file. */
typedef struct descriptions {
    text exif;      /* from its TIFF header on */
    text xmp;       /* the packet */
    text resources; /* Photoshop's, among which is IPTC */
} descriptions;

struct oclet_metadata {
    oclet_picture_format format;
    bool is_from_file;
    os_file_info file;
    const char *left_out; /* the first thing in the file that no saved one would have, or NULL */
    unsigned turned;      /* the orientation that has been applied to the pixels */

    descriptions descriptions;
    density density;
    bool has_background;
    uint16_t background[3]; /* PNG's bKGD, as RGB */
    metadata_item *items;
    size_t item_count, item_capacity;
    size_t bytes;
};

void metadata_free(oclet_metadata *self);

/* Notes that something cannot be saved again. In messages, `what` follows "would lose". */
void metadata_leave_out(oclet_metadata *self, const char *what);

/* These copy the data, or leave it out if it is past the limit. */
oclet_status metadata_add_item(oclet_metadata *self, metadata_item item);
oclet_status metadata_append(oclet_metadata *self, text *description, const void *data, size_t size);

/* Reads on after the end of the picture, unless that could wait for a pipe. `read_ahead` was taken from the stream. */
void metadata_note_trailer(oclet_metadata *self, oclet_bytes read_ahead, FILE *stream);

/* The density after the picture has been turned upright. */
density metadata_density(const oclet_metadata *self);

/* Makes copies of the descriptions for `picture`, with its size and no thumbnail. Free them whatever the result. */
oclet_status metadata_describe(const oclet_metadata *self, const oclet_picture *picture, descriptions *fitted);
void descriptions_free(descriptions *self);

static inline bool bytes_start_with(oclet_bytes bytes, const char *start, size_t length) {
    return bytes.size >= length && memcmp(bytes.data, start, length) == 0;
}

/* With its final NUL, it comes before the TIFF header in a JPEG file, and wrongly in some PNG files. */
#define EXIF_PREFIX "Exif\0"

/* Takes EXIF data from after its prefix, which files of either format may have once, twice or not at all. */
oclet_status metadata_take_exif(oclet_metadata *self, oclet_bytes exif);
