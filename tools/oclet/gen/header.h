/* The header that is being written, part by part. */
#pragma once

#include "syntax.h"

/* Something that the host takes for granted, which the device's compiler is to confirm. */
typedef struct device_check {
    const char *subject;   /* an identifier, for the compiler's message */
    const char *condition; /* OpenCL C */
    bool needs_macro;      /* only where the subject is defined as one */
} device_check;

typedef struct header {
    const syntax *tree;
    const char *prefix;
    word_table globals;
    text constants, types, functions;
    ARRAY(device_check) checks;
    ARRAY(struct mirror *) mirrors; /* types.c's */
    word_table mirrors_by_cursor;
} header;

/* The whole of it. */
oclet_status header_write(const syntax *tree, const char *prefix, const char **contents);

/* Takes a name at file scope. */
const char *header_name(header *self, const char *name);
