#pragma once

#include "tool.h"

#include <glib.h> /* after base/util.h, whose MIN, MAX and CLAMP it replaces */

/* A copy of a driver's text, for g_free, that is UTF-8 and cannot steer a terminal. Line breaks and tabs stay. */
char *printable(const char *text);

/* Prints "oclet: " and such a copy to standard error. */
void print_message(const char *text);
