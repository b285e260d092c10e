/* One web page on standard output, which needs no other file. It has no script, and its policy forbids any. */
#pragma once

#include "printable.h"

/* `style` is added to the rules that all pages have. */
void page_begin(const char *title, const char *style);

/* The format is markup, and the arguments are escaped. All text enters a page here. */
OCLET_PRINTF(1, 2) void page_print(const char *format, ...);

void page_end(void);
