/* The causes of a failed build that a compiler's log leaves unsaid. */
#pragma once

#include "program/source/source.h"

/* Appends a line to `logs` for each that is likely. */
void hints_add(const source *files, text *logs);
