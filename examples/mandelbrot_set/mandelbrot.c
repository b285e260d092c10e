// mandelbrot OUT.png draws the Mandelbrot set on every device at once.
#include "render.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    (void)argc;
    settings chosen;
    int exit_status = read_settings(&chosen, argv, true);
    if (exit_status >= 0)
        return exit_status;

    unsigned char *rgb = malloc((size_t)3 * chosen.width * chosen.height);
    bool failed = !rgb || render(&chosen, (rows){0, 1, chosen.height, rgb}, "", true) || save(&chosen, rgb);
    if (failed)
        fprintf(stderr, "%s\n", rgb ? oclet_last_error()->message : "out of memory");
    free(rgb);
    return failed;
}
