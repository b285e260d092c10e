/* The things that a saved program is made of: numbers, hashes, blocks of bytes and strings. */
#pragma once

#include "base/digest.h"
#include "base/text.h"

#include <oclet/program.h>

#define WIRE_NUMBER_BYTES ((size_t)8)

void wire_put_number(text *out, uint64_t number);
void wire_put_block(text *out, oclet_bytes block);
void wire_put_string(text *out, const char *string);

void wire_put_digest(text *out, digest value);

/* Ends the bytes with a hash of them all. */
void wire_put_checksum(text *out);

/* After the first fault, everything reads as zero or empty, so only the end result needs a check. */
typedef struct wire_reader {
    const unsigned char *at;
    size_t left;
    const char *fault;
} wire_reader;

extern const char wire_malformed[], wire_out_of_memory[];

/* Reads all that comes before the checksum, and starts with a fault if that does not match. */
wire_reader wire_open_checked(oclet_bytes bytes);

/* Notes a fault unless the condition holds, and says whether there has been none. */
bool wire_require(wire_reader *in, bool condition, const char *fault);

uint64_t wire_get_number(wire_reader *in, uint64_t most);

digest wire_get_digest(wire_reader *in);

/* Reads the length of a list, and refuses one that could not fit in the bytes that are left. */
size_t wire_get_count(wire_reader *in);

/* Both point into the bytes that are being read. */
oclet_bytes wire_get_block(wire_reader *in);
const char *wire_get_string(wire_reader *in);

/* For the caller to free; NULL only with a fault. */
char *wire_copy_string(wire_reader *in);
