/* NumPy's .npy files, versions 1 to 3. */
#pragma once

#include "npy_header.h"

#include <stdio.h>

typedef struct npy_file {
    const char *path;
    npy_header header;
    bool utf8;  /* the header's text is, rather than Latin-1 */
    char *data; /* in C order and the host's byte order */
    size_t data_bytes;

    FILE *stream;
    char *text;
    void *mapping; /* what `data` points into, unless that is allocated */
    size_t mapping_bytes;
} npy_file;

/* Opening reads only the header, so that an array can be refused before its data is loaded. Unloading frees the data
 * and keeps the header. Close the file even if opening failed. */
oclet_status npy_open(npy_file *file, const char *path);
oclet_status npy_load(npy_file *file);
void npy_unload(npy_file *file);
void npy_close(npy_file *file);

/* Writes all that comes before the data, in C order. Failure is left in the stream's error flag. */
void npy_write_header(FILE *stream, const npy_header *header, bool utf8);
