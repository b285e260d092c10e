/* One kernel of a filter, with the values that --set gives it. */
#pragma once

#include "../number.h"

#include <oclet/image.h>

typedef struct setting {
    const char *name, *value;
    bool used;
} setting;

/* The pictures that a kernel may read beside its input, by giving a parameter the field's name. */
typedef struct kept_pictures {
    oclet_image *original; /* the input file's */
    oclet_image *previous; /* what the first kernel read in this pass */
} kept_pictures;

/* Starts as {0}. */
typedef struct step {
    oclet_kernel *kernel;
    oclet_arg *args;
    wide_vector *numbers;
    double milliseconds; /* of all its runs */
} step;

/* Checks the kernel's parameters, and marks the settings that they use. */
oclet_status step_bind(step *self, oclet_kernel *kernel, setting *settings, size_t setting_count);

/* Runs it on every pixel, waits, and adds up the time. */
oclet_status step_run(step *self, oclet_queue *queue, oclet_image *in, oclet_image *out, kept_pictures kept);

void step_free(step *self);
