#include "calls_in_c.h"

void c_launch(const c_objects *on) {
    MUST(oclet_run(on->queue, on->add, OCLET_RANGE(on->count), on->y, on->x, 3U));
}

void c_write(const c_objects *on) {
    MUST(oclet_write(on->queue, on->y, 0, on->count, on->host, NULL));
}

void c_read(const c_objects *on) {
    MUST(oclet_read(on->queue, on->x, 0, on->count, on->host, NULL));
}

void c_evaluate(const c_objects *on) {
    const oclet_evaluate_desc desc = {
        .out = on->y, .expression = "a * x + 1", OCLET_INPUTS(OCLET_INPUT("a", 2U), OCLET_INPUT("x", on->x))};
    MUST(oclet_evaluate(on->queue, &desc, NULL));
}

void c_reduce(const c_objects *on) {
    cl_ulong sum;
    MUST(oclet_reduce(on->queue, &(oclet_reduce_desc){.in = on->x, .result = OCLET_RESULT(sum)}, NULL));
    REQUIRE(sum == on->count);
}

void c_scan(const c_objects *on) {
    MUST(oclet_scan(on->queue, &(oclet_scan_desc){.in = on->x, .out = on->y}, NULL));
}
