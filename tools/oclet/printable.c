#include "printable.h"

#include <stdio.h>

char *printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *result = g_string_new("");
    for (const char *next = valid; *next; next = g_utf8_next_char(next)) {
        gunichar letter = g_utf8_get_char(next);
        g_string_append_unichar(result, letter != '\n' && letter != '\t' && g_unichar_iscntrl(letter) ? ' ' : letter);
    }
    return g_string_free(result, false);
}

void print_message(const char *text) {
    g_autofree char *message = printable(text);
    fflush(stdout);
    fprintf(stderr, "oclet: %s\n", message);
}
