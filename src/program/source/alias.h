/* Spelling out the typedefs that parameters are declared with, for a driver that goes by a type's name. */
#pragma once

#include "base/text.h"

#include <oclet/error.h>

typedef struct type_alias {
    char *name;
    char *access; /* of an image, or "" */
    char *type;
} type_alias;

/* Starts as {0}. */
typedef struct alias_list {
    type_alias *items;
    size_t count, capacity;
} alias_list;

/* Copies the strings. */
oclet_status aliases_add(alias_list *self, const char *name, const char *access, const char *type);
void aliases_free(alias_list *self);

/* Appends `contents`, with every line where it was. */
void aliases_spell_out(const alias_list *self, const char *contents, text *out);
