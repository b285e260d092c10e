#include "render.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] = "usage: %s [OPTION...] OUT.png\n"
                            "  --size WxH         in pixels (1280x960)\n"
                            "  --centre X,Y       (-0.7,0)\n"
                            "  --span S           from the left edge to the right (3.2)\n"
                            "  --iterations N     (500)\n"
                            "  --double           rather than float, for a span below about 0.0001\n"
                            "  --device SELECTOR  such as gpu or pocl:1\n";

// One number, or two with `between` between them.
static bool read_numbers(const char *text, char between, double *numbers) {
    char *end;
    numbers[0] = strtod(text, &end);
    if (between && end > text && *end == between)
        numbers[1] = strtod(text = end + 1, &end);
    else if (between)
        return false;
    return end > text && !*end && isfinite(numbers[0]) && isfinite(numbers[1]);
}

static bool to_count(double number, unsigned *count) {
    *count = number >= 1 && number <= 1e9 ? (unsigned)number : 0;
    return *count > 0 && *count == number;
}

static bool read_option(settings *chosen, const char *name, const char *value) {
    double n[2] = {0};
    if (strcmp(name, "--size") == 0)
        return read_numbers(value, 'x', n) && to_count(n[0], &chosen->width) && to_count(n[1], &chosen->height) &&
               n[0] * n[1] <= (double)OCLET_MAX_PICTURE_PIXELS;
    if (strcmp(name, "--iterations") == 0)
        return read_numbers(value, 0, n) && to_count(n[0], &chosen->iterations);
    if (strcmp(name, "--span") == 0)
        return read_numbers(value, 0, n) && (chosen->span = n[0]) > 0;
    if (strcmp(name, "--centre") == 0 && read_numbers(value, ',', n)) {
        chosen->x = n[0];
        chosen->y = n[1];
        return true;
    }
    chosen->selector = value;
    return strcmp(name, "--device") == 0;
}

// The word that is wrong, or NULL.
static const char *read_words(settings *chosen, char **word) {
    for (; *word; word++) {
        if (strcmp(*word, "--double") == 0)
            chosen->doubles = true;
        else if (**word != '-' && !chosen->path)
            chosen->path = *word;
        else if (word[1] && read_option(chosen, word[0], word[1]))
            word++;
        else
            return *word;
    }
    return NULL;
}

int read_settings(settings *chosen, char **argv, bool speaks) {
    *chosen = (settings){.width = 1280, .height = 960, .iterations = 500, .x = -0.7, .span = 3.2};
    const char *wrong = read_words(chosen, argv + 1);
    if (!wrong && chosen->path && oclet_picture_format_of(chosen->path))
        return -1;
    bool wants_help = wrong && strcmp(wrong, "--help") == 0;
    if (speaks && wrong && !wants_help)
        fprintf(stderr, "%s: not understood, or its value is missing or out of range\n", wrong);
    if (speaks && !wrong && chosen->path)
        fprintf(stderr, "%s\n", oclet_last_error()->message);
    if (speaks)
        fprintf(wants_help ? stdout : stderr, usage, argv[0]);
    return wants_help ? 0 : 2;
}
