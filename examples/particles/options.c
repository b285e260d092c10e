#include "options.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_numbers(const char *text, double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || !isfinite(numbers[i]) || *end != (i + 1 < count ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

bool options_read(int argc, char **argv, const option *options, const char **path) {
    for (char **word = argv + 1; word < argv + argc; word++) {
        const option *named = options;
        while (named->name && strcmp(named->name, *word) != 0)
            named++;
        if (named->given) {
            *named->given = true;
        } else if (named->numbers) {
            if (!*++word || !read_numbers(*word, named->numbers, named->count)) {
                fprintf(stderr, "%s takes %d number%s\n", named->name, named->count, named->count > 1 ? "s" : "");
                return false;
            }
        } else if (**word != '-' && !*path) {
            *path = *word;
        } else {
            fprintf(stderr, "%s is not expected\n", *word);
            return false;
        }
    }
    return true;
}
