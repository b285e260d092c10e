/* The text and the page are printed from the same rows, each of which is a list of strings. */
#include "report.h"

#include "../page.h"
#include "chart.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

char *report_title(const oclet_device_info *device) {
    g_autofree char *raw = g_strdup_printf("%s (%s, driver %s)", device->name,
                                           oclet_platform_get_info(device->platform)->name, device->driver_version);
    return printable(raw);
}

static const char *text_of(const json_t *result, const char *key) {
    return json_string_value(json_object_get(result, key));
}

// 0 if the result has none.
static double number_of(const json_t *result, const char *key) {
    return json_number_value(json_object_get(result, key));
}

static bool is_swept(const json_t *result) {
    return strcmp(text_of(result, "group"), group_names[GROUP_SWEEP]) == 0;
}

// To three significant digits at least.
static json_t *figure_cell(double value, const char *unit) {
    return value > 0 ? json_sprintf("%.*f%s", (int)CLAMP(2 - floor(log10(value)), 0, 6), value, unit) : json_string("");
}

static json_t *heading_row(void) {
    return json_pack("[sssss]", "", "items", "median", "GB/s", "M items/s");
}

static json_t *result_row(const json_t *result) {
    double seconds = number_of(result, "seconds");
    return json_pack("[soooo]", text_of(result, "name"), json_sprintf("%.0f", number_of(result, "items")),
                     seconds < 1e-3 ? figure_cell(seconds * 1e6, " us") : figure_cell(seconds * 1e3, " ms"),
                     figure_cell(number_of(result, "bytes_per_second") * 1e-9, ""),
                     figure_cell(number_of(result, "items_per_second") * 1e-6, ""));
}

static bool has_row(const json_t *result) {
    return !is_swept(result) && !text_of(result, "error");
}

// The sweep takes its measures in turn at each size.
static chart chart_of(const json_t *results) {
    chart sweep = {0};
    size_t i, taken = 0;
    const json_t *result;
    json_array_foreach(results, i, result) {
        if (!is_swept(result))
            continue;
        size_t curve = taken % CURVE_COUNT, size = taken++ / CURVE_COUNT;
        sweep.size_count = size + 1;
        sweep.bytes[size] = (uint64_t)number_of(result, "items") * sizeof(cl_uint);
        sweep.names[curve] = text_of(result, "name");
        sweep.rates[curve][size] = number_of(result, "bytes_per_second") * 1e-9;
    }
    return sweep;
}

// It takes the row.
typedef void (*row_printer)(json_t *row, bool is_heading);

static void print_sweep(const chart *sweep, row_printer print) {
    json_t *row = json_pack("[s]", "GB/s");
    for (size_t curve = 0; curve < CURVE_COUNT; curve++)
        json_array_append_new(row, json_string(sweep->names[curve]));
    print(row, true);
    for (size_t size = 0; size < sweep->size_count; size++) {
        row = json_pack("[s]", BYTES_TEXT(sweep->bytes[size]));
        for (size_t curve = 0; curve < CURVE_COUNT; curve++)
            json_array_append_new(row, figure_cell(sweep->rates[curve][size], ""));
        print(row, false);
    }
}

static void print_text_row(json_t *row, bool is_heading) {
    g_autoptr(GString) line = g_string_new(is_heading ? "\n" : "");
    size_t i;
    const json_t *cell;
    json_array_foreach(row, i, cell)
        g_string_append_printf(line, i == 0 ? "%-22s" : " %13s", json_string_value(cell));
    puts(g_strchomp(line->str));
    json_decref(row);
}

void report_print_latest(const json_t *results) {
    const json_t *latest = json_array_get(results, json_array_size(results) - 1);
    if (json_array_size(results) == 1 && !is_swept(latest))
        print_text_row(heading_row(), true);
    if (has_row(latest))
        print_text_row(result_row(latest), false);
}

void report_print_sweep(const json_t *results) {
    chart sweep = chart_of(results);
    if (sweep.size_count > 0)
        print_sweep(&sweep, print_text_row);
}

static void print_page_row(json_t *row, bool is_heading) {
    fputs("<tr>", stdout);
    size_t i;
    const json_t *cell;
    json_array_foreach(row, i, cell)
        page_print(is_heading || i == 0 ? "<th>%s</th>" : "<td>%s</td>", json_string_value(cell));
    puts("</tr>");
    json_decref(row);
}

void report_print_page(const char *title, const json_t *results) {
    page_begin("OpenCL benchmark", "td, th + th { text-align: right; font-variant-numeric: tabular-nums }\n");
    page_print("<p>%s</p>\n", title);
    size_t i;
    const json_t *result;
    json_array_foreach(results, i, result) {
        if (text_of(result, "error")) {
            g_autofree char *error = printable(text_of(result, "error"));
            page_print("<p><strong>Failed:</strong> %s: %s</p>\n", text_of(result, "name"), error);
        }
    }
    if (!is_swept(json_array_get(results, 0))) {
        puts("<table>");
        print_page_row(heading_row(), true);
        json_array_foreach(results, i, result)
            if (has_row(result))
                print_page_row(result_row(result), false);
        puts("</table>");
    }
    chart sweep = chart_of(results);
    if (sweep.size_count > 0) {
        puts("<h2>Bandwidth by the size of a transfer</h2>");
        chart_print(&sweep);
        puts("<table>");
        print_sweep(&sweep, print_page_row);
        puts("</table>");
    }
    page_end();
}
