/* What mandelbrot and mandelbrot-mpi share. */
#ifndef RENDER_H
#define RENDER_H

#include <oclet/picture.h>

typedef struct settings {
    const char *path, *selector;
    unsigned width, height, iterations;
    double x, y, span; /* the centre, and the distance from the left edge to the right */
    bool doubles;
} settings;

/* Returns -1 to go on, or else the exit status, having printed why if `speaks`. */
int read_settings(settings *chosen, char **argv, bool speaks);

/* Rows `first`, `first + step` and so on, packed together. */
typedef struct rows {
    unsigned first, step, count;
    unsigned char *rgb;
} rows;

/* Draws them on every device that the selector matches, and prints each one's part after `prefix`. */
oclet_status render(const settings *chosen, rows wanted, const char *prefix, bool shows_progress);

oclet_status save(const settings *chosen, unsigned char *rgb);

#endif
