#define _POSIX_C_SOURCE 200809L
#include "picture/metadata.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/util.h"
#include "picture/exif.h"
#include "picture/xmp.h"

#include <stdlib.h>

void descriptions_free(descriptions *self) {
    text_free(&self->exif);
    text_free(&self->xmp);
    text_free(&self->resources);
}

void metadata_free(oclet_metadata *self) {
    if (!self)
        return;
    for (size_t i = 0; i < self->item_count; i++)
        free(self->items[i].data);
    free(self->items);
    descriptions_free(&self->descriptions);
    free(self);
}

void metadata_leave_out(oclet_metadata *self, const char *what) {
    if (!self->left_out)
        self->left_out = what;
}

static bool take_room(oclet_metadata *self, size_t bytes) {
    bool fits = bytes <= MAX_METADATA_BYTES - self->bytes;
    if (fits)
        self->bytes += bytes;
    else
        metadata_leave_out(self, "its metadata past the limit of 64 MiB");
    return fits;
}

oclet_status metadata_add_item(oclet_metadata *self, metadata_item item) {
    if (!take_room(self, sizeof item + item.size))
        return OCLET_OK;
    TRY(MEMORY_RESERVE(self->items, self->item_capacity, self->item_count + 1));
    uint8_t *copy = memory_allocate(item.size + 1, 1); // so that it can be read as a string
    if (!copy)
        return OCLET_ERROR_OUT_OF_MEMORY;
    item.data = item.size > 0 ? memcpy(copy, item.data, item.size) : copy;
    self->items[self->item_count++] = item;
    return OCLET_OK;
}

oclet_status metadata_append(oclet_metadata *self, text *description, const void *data, size_t size) {
    if (size > 0 && take_room(self, size))
        text_append(description, data, size);
    return description->failed ? error_out_of_memory() : OCLET_OK;
}

static bool is_filler(int byte) {
    return byte == 0 || byte == 0xff || byte == ' ' || byte == '\r' || byte == '\n';
}

void metadata_note_trailer(oclet_metadata *self, oclet_bytes read_ahead, FILE *stream) {
    bool found = false;
    for (size_t i = 0; !found && i < read_ahead.size; i++)
        found = !is_filler(((const uint8_t *)read_ahead.data)[i]);
    bool has_end = ftello(stream) >= 0;
    for (int byte; !found && has_end && (byte = getc(stream)) != EOF;)
        found = !is_filler(byte);
    if (found)
        metadata_leave_out(self, "the data after its end, such as a second picture or a video");
}

density metadata_density(const oclet_metadata *self) {
    density given = self->density;
    return orientation_transposes(self->turned) ? (density){given.y, given.x, given.unit} : given;
}

// A resource is "8BIM", a number, a counted name, a size and the data. The name and the data are padded to even sizes.
static size_t resource_bytes(const uint8_t *at, size_t left) {
    enum { NAME_OFFSET = 6, SIZE_BYTES = 4 };
    size_t head = left > NAME_OFFSET ? NAME_OFFSET + (at[NAME_OFFSET] + 2u) / 2 * 2 + SIZE_BYTES : SIZE_MAX;
    if (head > left)
        return left;
    uint64_t size = 0;
    for (size_t i = head - SIZE_BYTES; i < head; i++)
        size = size << 8 | at[i];
    return (size_t)MIN(head + size + size % 2, left);
}

static void copy_without_thumbnails(const text *resources, text *kept) {
    static const char old_thumbnail[] = "8BIM\x04\x09", thumbnail[] = "8BIM\x04\x0c";
    for (size_t done = 0, size; done < resources->length; done += size) {
        const char *at = resources->data + done;
        size = resource_bytes((const uint8_t *)at, resources->length - done);
        if (!bytes_start_with((oclet_bytes){at, size}, old_thumbnail, strlen(old_thumbnail)) &&
            !bytes_start_with((oclet_bytes){at, size}, thumbnail, strlen(thumbnail)))
            text_append(kept, at, size);
    }
}

oclet_status metadata_describe(const oclet_metadata *self, const oclet_picture *picture, descriptions *fitted) {
    const descriptions *given = &self->descriptions;
    *fitted = (descriptions){0};
    exif_fit(&given->exif, picture, self->turned, &fitted->exif);
    xmp_fit(&given->xmp, picture, self->turned, &fitted->xmp);
    copy_without_thumbnails(&given->resources, &fitted->resources);
    return fitted->exif.failed || fitted->xmp.failed || fitted->resources.failed ? error_out_of_memory() : OCLET_OK;
}

oclet_status metadata_take_exif(oclet_metadata *self, oclet_bytes exif) {
    while (bytes_start_with(exif, EXIF_PREFIX, sizeof EXIF_PREFIX))
        exif = (oclet_bytes){(const char *)exif.data + sizeof EXIF_PREFIX, exif.size - sizeof EXIF_PREFIX};
    return metadata_append(self, &self->descriptions.exif, exif.data, exif.size);
}
