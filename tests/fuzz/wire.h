#pragma once

#include "fuzz.h"

#include "base/util.h"
#include "program/cache/wire.h"

/* The bytes, with their end made into a checksum that fits, for the caller to free. */
static inline text with_checksum(const uint8_t *data, size_t size) {
    text file = {0};
    text_append(&file, (const char *)data, size - MIN(size, sizeof(digest)));
    wire_put_checksum(&file);
    REQUIRE(!file.failed);
    return file;
}

static inline oclet_bytes bytes_of(const text *file) {
    return (oclet_bytes){file->data, file->length};
}
