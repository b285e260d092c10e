#include "chart.h"

#include "../page.h"

#include <math.h>
#include <stdio.h>

// The drawing, and the edges of the plot in it.
enum { WIDTH = 760, HEIGHT = 400, LEFT = 56, RIGHT = 730, TOP = 44, BOTTOM = 368 };
enum { LEGEND_Y = 16, LEGEND_STEP = 150, MOST_SIZE_LABELS = 10 };

typedef struct plot {
    const chart *data;
    double step;    // between the lines of the grid
    int step_count; // to the top one
} plot;

// A step of 1, 2 or 5 times a power of ten, of which at most six reach the highest rate.
static plot fit(const chart *data) {
    double highest = 1e-6;
    for (size_t curve = 0; curve < CURVE_COUNT; curve++)
        for (size_t size = 0; size < data->size_count; size++)
            highest = fmax(highest, data->rates[curve][size]);
    double least = highest / 6, decade = pow(10, floor(log10(least)));
    double step = decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
    return (plot){data, step, (int)ceil(highest / step)};
}

static double x_of(const plot *self, size_t size) {
    const uint64_t *bytes = self->data->bytes;
    double span = log((double)bytes[self->data->size_count - 1] / (double)bytes[0]);
    return LEFT + (RIGHT - LEFT) * (span > 0 ? log((double)bytes[size] / (double)bytes[0]) / span : 0.5);
}

static double y_of(const plot *self, double rate) {
    return BOTTOM - (BOTTOM - TOP) * rate / (self->step * self->step_count);
}

static void print_axes(const plot *self) {
    page_print("<text x=\"%d\" y=\"%d\" text-anchor=\"end\" dy=\"4\">GB/s</text>\n", LEFT - 8, LEGEND_Y);
    for (int line = 0; line <= self->step_count; line++) {
        double rate = line * self->step, y = y_of(self, rate);
        page_print("<path d=\"M%d %.1fH%d\" stroke=\"#8885\"/>"
                   "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\" dy=\"4\">%g</text>\n",
                   LEFT, y, RIGHT, LEFT - 8, y, rate);
    }
    // A last size that is no power of two may be too near to the one before it for a label.
    const chart *data = self->data;
    for (size_t size = 0; size < data->size_count; size += 1 + (data->size_count - 1) / MOST_SIZE_LABELS)
        if (size == 0 || data->bytes[size] == 2 * data->bytes[size - 1])
            page_print("<path d=\"M%.1f %dV%d\" stroke=\"#8883\"/>"
                       "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
                       x_of(self, size), TOP, BOTTOM + 4, x_of(self, size), BOTTOM + 20, BYTES_TEXT(data->bytes[size]));
}

// Pinned memory is orange, and reads are dashed. A measure that failed leaves a gap.
static void print_curve(const plot *self, size_t curve) {
    const chart *data = self->data;
    const double *rates = data->rates[curve];
    const char *colour = curve % 2 ? "#e8710a" : "#2a7de1";
    size_t legend_x = LEFT + 24 + curve * LEGEND_STEP;
    page_print("<text x=\"%zu\" y=\"%d\" dy=\"4\">%s</text>\n", legend_x + 38, LEGEND_Y, data->names[curve]);
    page_print("<path fill=\"none\" stroke=\"%s\" stroke-width=\"2\" stroke-dasharray=\"%s\" d=\"M%zu %dh30", colour,
               curve / 2 ? "6 4" : "none", legend_x, LEGEND_Y);
    for (size_t size = 0; size < data->size_count; size++)
        if (rates[size] > 0)
            page_print("%c%.1f %.1f", size > 0 && rates[size - 1] > 0 ? 'L' : 'M', x_of(self, size),
                       y_of(self, rates[size]));
    puts("\"/>");
    for (size_t size = 0; size < data->size_count; size++)
        if (rates[size] > 0)
            page_print(
                "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"%s\"><title>%s, %s: %.3g GB/s</title></circle>\n",
                x_of(self, size), y_of(self, rates[size]), colour, data->names[curve], BYTES_TEXT(data->bytes[size]),
                rates[size]);
}

void chart_print(const chart *self) {
    const plot fitted = fit(self);
    page_print("<svg viewBox=\"0 0 %d %d\" style=\"max-width: %dpx\" fill=\"currentColor\" font-size=\"13\" "
               "role=\"img\" aria-label=\"The figures of the table below, as curves\">\n",
               WIDTH, HEIGHT, WIDTH);
    print_axes(&fitted);
    for (size_t curve = 0; curve < CURVE_COUNT; curve++)
        print_curve(&fitted, curve);
    puts("</svg>");
}
