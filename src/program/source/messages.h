#pragma once

#include "program/source/stage.h"

/* Rewrites a compiler's log so that, on every driver, messages read "FILE:LINE:COLUMN: error: ..." with the user's
 * files and lines. `staged` may be NULL. The caller frees the result, which is NULL if memory ran out. */
char *messages_translate(const stage *staged, const char *log);
