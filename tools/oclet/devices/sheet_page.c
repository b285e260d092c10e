#include "sheet.h"

#include "../page.h"

static const char style[] =
    ":root { scroll-padding-top: 5em }\n"
    "nav a { margin-right: 1em; white-space: nowrap }\n"
    "td { min-width: 14em; max-width: 36em; overflow-wrap: anywhere }\n"
    "thead th { position: sticky; top: 0; background: Canvas; border-bottom: 2px solid; overflow-wrap: anywhere }\n"
    "th[scope=rowgroup] { padding-top: 1.4em; font-size: 1.2em }\n"
    "th[scope=row] { font: 12px/1.7 ui-monospace, monospace }\n"
    "td div.own { font-weight: 600 }\n"
    ".differs td { background: #fb02 }\n"
    "#differences:checked ~ table .same { display: none }\n";

static bool has_line(const json_t *cell, const json_t *line) {
    for (size_t i = 0; i < json_array_size(cell); i++)
        if (json_equal(json_array_get(cell, i), line))
            return true;
    return false;
}

// Among the devices that have the row.
static bool all_have_line(const json_t *row, const json_t *line) {
    size_t i;
    const json_t *cell;
    json_array_foreach(row, i, cell)
        if (json_array_size(cell) > 0 && !has_line(cell, line))
            return false;
    return true;
}

// The order of a list's items does not count.
static bool differs(const json_t *row) {
    size_t i, k;
    const json_t *cell, *line;
    json_array_foreach(row, i, cell) {
        if (json_array_size(cell) == 0)
            return true;
        json_array_foreach(cell, k, line)
            if (!all_have_line(row, line))
                return true;
    }
    return false;
}

// In a list, such as the extensions, the items that some device lacks stand out.
static void print_cell(const json_t *row, const json_t *cell) {
    fputs(json_array_size(cell) ? "<td>" : "<td>&ndash;", stdout);
    for (size_t i = 0; i < json_array_size(cell); i++) {
        const json_t *line = json_array_get(cell, i);
        fputs(json_array_size(cell) > 1 && !all_have_line(row, line) ? "<div class=\"own\">" : "<div>", stdout);
        page_print("%s</div>", json_string_value(line));
    }
    fputs("</td>", stdout);
}

static void print_section(const sheet *self, size_t number, const char *heading, json_t *rows) {
    page_print("<tbody id=\"section%zu\">\n<tr><th scope=\"rowgroup\" colspan=\"%zu\">%s</th></tr>\n", number,
               self->device_count + 1, heading);
    const char *label;
    json_t *row;
    json_object_foreach(rows, label, row) {
        page_print("<tr class=\"%s\"><th scope=\"row\">%s</th>", differs(row) ? "differs" : "same", label);
        for (size_t i = 0; i < self->device_count; i++)
            print_cell(row, json_array_get(row, i));
        puts("</tr>");
    }
    puts("</tbody>");
}

static void print_introduction(const sheet *self, const json_t *problems) {
    for (size_t i = 0; i < json_array_size(problems); i++) {
        g_autofree char *problem = printable(json_string_value(json_array_get(problems, i)));
        page_print("<p><strong>Problem:</strong> %s</p>\n", problem);
    }
    puts("<nav><p>");
    size_t number = 0;
    const char *heading;
    json_t *rows;
    json_object_foreach(self->sections, heading, rows) {
        if (json_object_size(rows) > 0)
            page_print("<a href=\"#section%zu\">%s</a>\n", ++number, heading);
    }
    puts("</p></nav>");
    if (self->device_count > 1)
        puts("<input type=\"checkbox\" id=\"differences\">\n"
             "<label for=\"differences\">Show only the shaded rows, which differ.</label>\n"
             "Items in bold are missing from another device's list.");
}

void sheet_print_page(const sheet *self, const json_t *problems) {
    page_begin("OpenCL devices", style);
    print_introduction(self, problems);
    fputs("<table>\n<thead><tr><th></th>", stdout);
    for (size_t i = 0; i < self->device_count; i++)
        page_print("<th scope=\"col\">%s</th>", json_string_value(json_array_get(json_array_get(self->titles, i), 0)));
    puts("</tr></thead>");
    size_t number = 0;
    print_section(self, number, "Summary", self->summary);
    const char *heading;
    json_t *rows;
    json_object_foreach(self->sections, heading, rows) {
        if (json_object_size(rows) > 0)
            print_section(self, ++number, heading, rows);
    }
    puts("</table>");
    page_end();
}
