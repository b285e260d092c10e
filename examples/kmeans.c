/* Groups points into clusters by k-means, and then describes each cluster, with no kernel of its own. */
#include <oclet/oclet.h>

#include <math.h>
#include <stdio.h>

enum { POINTS = 60000, CLUSTERS = 6, AXES = 3, ROUNDS = 12 };

typedef struct model {
    oclet_queue *q;
    oclet_buffer *points, *centres; // (POINTS, AXES) and (CLUSTERS, AXES)
    oclet_buffer *pairs;            // the points again, once for each cluster: (POINTS, CLUSTERS, AXES)
    oclet_buffer *squares;          // of the distance from each point to each centre
    oclet_buffer *labels, *sizes;   // each point's cluster, and how many each cluster has
    oclet_buffer *places, *sums;    // where in the sums each coordinate of a point belongs
} model;

#define ARRAY(ctx, element, ...)                                                                                       \
    oclet_buffer_create(ctx, &(oclet_buffer_desc){.type = element, OCLET_SHAPE(__VA_ARGS__)})

static int assign(const model *m) {
    const oclet_reduce_desc distances = {.in = m->pairs,
                                         .out = m->squares,
                                         .axes = OCLET_AXIS(2),
                                         .expression = "(x - c) * (x - c)",
                                         OCLET_INPUTS(OCLET_INPUT("c", m->centres))};
    const oclet_reduce_desc nearest = {.in = m->squares, .out = m->labels, .axes = OCLET_AXIS(1), .op = OCLET_ARGMIN};
    return oclet_reduce(m->q, &distances, NULL) || oclet_reduce(m->q, &nearest, NULL) ||
           oclet_histogram(m->q, &(oclet_histogram_desc){.in = m->labels, .out = m->sizes}, NULL);
}

static int move_centres(const model *m) {
    const oclet_evaluate_desc places = {m->places, "label * axes + i1",
                                        OCLET_INPUTS(OCLET_INPUT("label", m->labels), OCLET_INPUT("axes", AXES))};
    const oclet_scatter_desc sums = {.in = m->points, .indices = m->places, .out = m->sums, .combines = true};
    const oclet_evaluate_desc means = {
        m->centres, "n > 0 ? sum / n : c",
        OCLET_INPUTS(OCLET_INPUT("sum", m->sums), OCLET_INPUT("n", m->sizes), OCLET_INPUT("c", m->centres))};
    return oclet_evaluate(m->q, &places, NULL) || oclet_evaluate(m->q, &(oclet_evaluate_desc){m->sums, "0"}, NULL) ||
           oclet_scatter(m->q, &sums, NULL) || oclet_evaluate(m->q, &means, NULL);
}

// The median distance from each centre: sorts the points by cluster, and then each cluster's points by distance.
static int find_radii(const model *m, oclet_context *ctx, oclet_buffer *radii) {
    oclet_buffer *least = ARRAY(ctx, OCLET_FLOAT, POINTS, 1), *starts = ARRAY(ctx, OCLET_INT, CLUSTERS, 1);
    const oclet_reduce_desc nearest = {.in = m->squares, .out = least, .axes = OCLET_AXIS(1), .op = OCLET_MIN};
    const oclet_evaluate_desc medians = {
        radii, "n > 0 ? sqrt(least(start + n / 2)) : 0",
        OCLET_INPUTS(OCLET_TABLE("least", least), OCLET_INPUT("start", starts), OCLET_INPUT("n", m->sizes))};
    return oclet_reduce(m->q, &nearest, NULL) ||
           oclet_sort(m->q, &(oclet_sort_desc){.keys = m->labels, .values = least}, NULL) ||
           oclet_sort(m->q, &(oclet_sort_desc){.keys = least, .runs = m->labels}, NULL) ||
           oclet_scan(m->q, &(oclet_scan_desc){.in = m->sizes, .out = starts}, NULL) ||
           oclet_evaluate(m->q, &medians, NULL);
}

// Point i lies near (10, 10, 10) * (i % CLUSTERS), and the first few points are the first centres.
static int make_points(const model *m) {
    const oclet_evaluate_desc spread = {m->points, "x + 10 * (i0 % clusters)",
                                        OCLET_INPUTS(OCLET_INPUT("x", m->points), OCLET_INPUT("clusters", CLUSTERS))};
    return oclet_random(m->q, &(oclet_random_desc){.out = m->points, .distribution = OCLET_NORMAL}, NULL) ||
           oclet_evaluate(m->q, &spread, NULL) ||
           oclet_copy(m->q, m->centres, 0, m->points, 0, (size_t)CLUSTERS * AXES, NULL);
}

int main(void) {
    oclet_context *ctx = oclet_context_create(NULL);
    model m = {oclet_queue_create(ctx, NULL), ARRAY(ctx, OCLET_FLOAT, POINTS, AXES),
               ARRAY(ctx, OCLET_FLOAT, CLUSTERS, AXES)};
    m.pairs =
        oclet_buffer_view(m.points, &(oclet_view_desc){OCLET_SHAPE(POINTS, CLUSTERS, AXES), OCLET_STRIDES(AXES, 0, 1)});
    m.squares = ARRAY(ctx, OCLET_FLOAT, POINTS, CLUSTERS);
    m.labels = ARRAY(ctx, OCLET_INT, POINTS, 1), m.sizes = ARRAY(ctx, OCLET_INT, CLUSTERS, 1);
    m.places = ARRAY(ctx, OCLET_INT, POINTS, AXES), m.sums = ARRAY(ctx, OCLET_FLOAT, CLUSTERS, AXES);
    oclet_buffer *device_radii = ARRAY(ctx, OCLET_FLOAT, CLUSTERS, 1);

    int failed = make_points(&m), sizes[CLUSTERS];
    for (int round = 0; round < ROUNDS && !failed; round++)
        failed = assign(&m) || move_centres(&m);
    float centres[CLUSTERS][AXES], radii[CLUSTERS];
    failed = failed || assign(&m) || find_radii(&m, ctx, device_radii) ||
             oclet_read(m.q, m.centres, 0, (size_t)CLUSTERS * AXES, centres, NULL) ||
             oclet_read(m.q, m.sizes, 0, CLUSTERS, sizes, NULL) ||
             oclet_read(m.q, device_radii, 0, CLUSTERS, radii, NULL);
    if (failed)
        fprintf(stderr, "%s\n", oclet_last_error()->message);

    const float normal_median = 1.538f; // the median length of three standard normal numbers
    bool is_right = true;
    for (int k = 0; k < CLUSTERS && !failed; k++) {
        printf("%5d points around (%5.2f, %5.2f, %5.2f), half of them within %.3f\n", sizes[k], centres[k][0],
               centres[k][1], centres[k][2], radii[k]);
        is_right &= sizes[k] == POINTS / CLUSTERS && fabsf(centres[k][0] - 10 * (float)k) < 0.05f &&
                    fabsf(radii[k] - normal_median) < 0.05f;
    }
    return oclet_context_close(ctx) || failed || !is_right;
}
