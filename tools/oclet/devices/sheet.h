/* A survey in words, as one table with a column for each device. Both the text and the page are printed from it.
 *
 * A row is a list with a cell for each device. A cell is a list of lines, which hold no control characters; an empty
 * one means that the row does not apply to the device. */
#pragma once

#include "survey.h"

typedef struct sheet {
    size_t device_count;
    json_t *titles;   /* a row */
    json_t *summary;  /* {label: row} */
    json_t *sections; /* {heading: {label: row}} */
} sheet;

sheet sheet_make(const survey *found);
void sheet_free(sheet *self);

/* One device after the other. */
void sheet_print(const sheet *self);

/* One web page that needs no other file. */
void sheet_print_page(const sheet *self, const json_t *problems);
