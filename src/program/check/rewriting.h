/* What the library asks of oclet-gen, and what it gets back: a source with checks in it (checks.cl), and what the
 * numbers in its faults stand for. Both pass as files, and the second is also an entry of the cache. */
#pragma once

#include "program/cache/wire.h"

/* The checked form of a kernel has this before its name. After its own parameters it takes the log, a ulong4 with which
 * to number its work-items, and then a bound for each pointer and image. A pointer's is a ulong, the bytes that it may
 * reach. An image's is a uint4: its size along each coordinate, and its pixel_kind. */
#define CHECKED_KERNEL_PREFIX "oclet_kernel_"
#define BOUND_IS_READ_ONLY ((cl_ulong)1 << 63)
typedef enum pixel_kind { PIXELS_UNKNOWN, PIXELS_FLOAT, PIXELS_INT, PIXELS_UINT } pixel_kind;

#define MAX_REWRITING_BYTES ((size_t)1 << 30)

/* A bad access to global memory goes to this offset in the log's buffer. */
enum { GLOBAL_SINK_OFFSET = 2048 };

/* What a pointer came from: nothing, a parameter counted from 1, or one of the variables. */
enum { ORIGIN_NONE, ORIGIN_FIRST_VARIABLE = 1 << 16 };

typedef enum dialect { DIALECT_1_2, DIALECT_3_0, DIALECT_GENERIC } dialect;

typedef struct rewriting_request {
    const char *version; /* of the library */
    const char *preamble, *code;
    dialect dialect;
    uint64_t address_bits;
    bool is_cpu;
    bool adds_barriers; /* its compiler, to the loops of a kernel that has none */
} rewriting_request;

typedef enum site_verb { VERB_READS, VERB_WRITES, VERB_UPDATES } site_verb;
typedef enum site_kind { SITE_MEMORY, SITE_X, SITE_Y, SITE_Z, SITE_LAYER, SITE_PIXEL_KIND } site_kind;

/* One check. A fault names it by its place in the list, counted from 1. */
typedef struct check_site {
    const char *place; /* "blur.cl:14" */
    site_kind kind;
    site_verb verb;
    uint64_t bytes;
    unsigned axis;        /* the coordinate of an image that it checks */
    const char *function; /* the built-in that makes the access, or "" */
} check_site;

typedef struct check_variable {
    const char *description; /* "the local array tile" */
    uint64_t bytes, element_bytes;
} check_variable;

typedef struct check_kernel {
    const char *name;
    bool has_checks;
    bool looks_up;   /* it finds where some pointer came from by its address */
    const char *gap; /* the first thing in it that goes unchecked, or "" */
} check_kernel;

/* Once it has been read, the strings point into the bytes. */
typedef struct rewriting {
    const char *obstacle; /* why there is no code, or "" */
    const char *code;
    uint64_t global_sink_bytes;
    check_kernel *kernels;
    check_site *sites;
    check_variable *variables;
    size_t kernel_count, site_count, variable_count;
} rewriting;

void rewriting_request_write(const rewriting_request *self, text *out);
void rewriting_write(const rewriting *self, text *out);

/* Each returns what is wrong with the bytes, or NULL. Free a rewriting either way. */
const char *rewriting_request_read(rewriting_request *self, oclet_bytes bytes);
const char *rewriting_read(rewriting *self, oclet_bytes bytes);
void rewriting_free(rewriting *self);
