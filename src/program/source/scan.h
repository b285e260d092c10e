/* Finding the includes in a text. Conditions are the compiler's to judge, so every include counts. */
#pragma once

#include "program/source/source.h"

/* Gives a file its sites, with no targets yet, and notes in the source whatever cannot be followed or cached. The name
 * of a site that macros make is empty. */
oclet_status scan_file(source *self, size_t file_index);
