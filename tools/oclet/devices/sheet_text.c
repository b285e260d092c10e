#include "sheet.h"

enum { SUMMARY_LABEL_WIDTH = 8, LABEL_WIDTH = 54 };

// The heading, if there is one, is printed only above a row.
static void print_section(const char *heading, json_t *rows, size_t device, int label_width) {
    const char *label;
    json_t *row;
    json_object_foreach(rows, label, row) {
        const json_t *cell = json_array_get(row, device);
        for (size_t i = 0; i < json_array_size(cell); i++) {
            if (heading)
                printf("\n  %s\n", heading);
            heading = NULL;
            printf("    %-*s  %s\n", label_width, i == 0 ? label : "", json_string_value(json_array_get(cell, i)));
        }
    }
}

void sheet_print(const sheet *self) {
    for (size_t device = 0; device < self->device_count; device++) {
        if (device > 0)
            putchar('\n');
        puts(json_string_value(json_array_get(json_array_get(self->titles, device), 0)));
        print_section(NULL, self->summary, device, SUMMARY_LABEL_WIDTH);
        const char *heading;
        json_t *rows;
        json_object_foreach(self->sections, heading, rows)
            print_section(heading, rows, device, LABEL_WIDTH);
    }
}
