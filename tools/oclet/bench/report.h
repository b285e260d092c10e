/* The results of `oclet bench`, as text or as a page. `results` is the list that --json prints. */
#pragma once

#include "../json.h"
#include "measure.h"

/* For g_free. */
char *report_title(const oclet_device_info *device);

/* The text has a row for each result as it comes, and then a table of the sweep, if there was one. */
void report_print_latest(const json_t *results);
void report_print_sweep(const json_t *results);

void report_print_page(const char *title, const json_t *results);
