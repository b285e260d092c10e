#include "program/cache/wire.h"

#include "base/memory.h"
#include "base/util.h"

#include <string.h>

const char wire_malformed[] = "its contents are malformed", wire_out_of_memory[] = "out of host memory";

void wire_put_number(text *out, uint64_t number) {
    char bytes[WIRE_NUMBER_BYTES];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(number >> 8 * i);
    text_append(out, bytes, sizeof bytes);
}

void wire_put_block(text *out, oclet_bytes block) {
    wire_put_number(out, block.size);
    if (block.size > 0)
        text_append(out, block.data, block.size);
}

void wire_put_string(text *out, const char *string) {
    wire_put_block(out, (oclet_bytes){string, strlen(string) + 1});
}

void wire_put_digest(text *out, digest value) {
    wire_put_number(out, value.low);
    wire_put_number(out, value.high);
}

void wire_put_checksum(text *out) {
    wire_put_digest(out, digest_of(out->data, out->length));
}

wire_reader wire_open_checked(oclet_bytes bytes) {
    size_t summed = bytes.size - MIN(bytes.size, 2 * WIRE_NUMBER_BYTES);
    wire_reader checksum = {(const unsigned char *)bytes.data + summed, bytes.size - summed};
    bool matches = digest_equal(wire_get_digest(&checksum), digest_of(bytes.data, summed));
    return (wire_reader){bytes.data, summed,
                         matches ? NULL : "it is damaged or cut short, as its checksum does not match"};
}

bool wire_require(wire_reader *in, bool condition, const char *fault) {
    if (!condition && !in->fault)
        in->fault = fault;
    return !in->fault;
}

static const unsigned char *take(wire_reader *in, size_t bytes) {
    if (!wire_require(in, bytes <= in->left, wire_malformed))
        return NULL;
    in->left -= bytes;
    in->at += bytes;
    return in->at - bytes;
}

uint64_t wire_get_number(wire_reader *in, uint64_t most) {
    const unsigned char *bytes = take(in, WIRE_NUMBER_BYTES);
    uint64_t number = 0;
    for (size_t i = 0; bytes && i < WIRE_NUMBER_BYTES; i++)
        number |= (uint64_t)bytes[i] << 8 * i;
    return wire_require(in, number <= most, wire_malformed) ? number : 0;
}

digest wire_get_digest(wire_reader *in) {
    uint64_t low = wire_get_number(in, UINT64_MAX);
    return (digest){low, wire_get_number(in, UINT64_MAX)};
}

size_t wire_get_count(wire_reader *in) {
    return (size_t)wire_get_number(in, in->left / WIRE_NUMBER_BYTES);
}

oclet_bytes wire_get_block(wire_reader *in) {
    size_t size = (size_t)wire_get_number(in, in->left);
    const unsigned char *data = take(in, size);
    return (oclet_bytes){data, data ? size : 0};
}

const char *wire_get_string(wire_reader *in) {
    oclet_bytes block = wire_get_block(in);
    const char *string = block.data;
    bool ends_once = block.size > 0 && memchr(string, '\0', block.size) == string + block.size - 1;
    return wire_require(in, ends_once, wire_malformed) ? string : "";
}

char *wire_copy_string(wire_reader *in) {
    char *copy = memory_duplicate_string(wire_get_string(in));
    wire_require(in, copy, wire_out_of_memory);
    return copy;
}
