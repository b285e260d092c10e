/* Soft particles that push each other apart. Each step sorts them by grid cell, so that a particle need only look at
 * the 27 cells around it. At the end, the host checks the forces by trying every pair.
 *
 *     cells [STEPS]      in the folder that holds cells.cl
 */
#include <oclet/oclet.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "cells.h"

enum { COUNT = 3001, SIDE = 5, CELLS = SIDE * SIDE * SIDE, GROUP = 32, SEED = 7 };
static const world box = {.side = SIDE, .stiffness = 10, .time_step = 0.01f};

typedef struct simulation {
    oclet_queue *q;
    oclet_kernel *scatter, *locate, *push, *move;
    oclet_buffer *particles, *keys, *forces; // an element for each particle
    oclet_buffer *starts; // cell k has the particles from starts[k] up to starts[k + 1], so there is one to spare
} simulation;

static oclet_buffer *buffer(oclet_context *ctx, const char *label, oclet_type type, size_t count) {
    return oclet_buffer_create(ctx, &(oclet_buffer_desc){.label = label, .type = type, .count = count});
}

// Nothing is checked here: the first command that is given a NULL fails, and names the cause.
static simulation create(oclet_context *ctx) {
    oclet_program *program = oclet_program_build(ctx, &(oclet_program_desc){.path = "cells.cl"});
    oclet_buffer_desc particles = {.label = "particles", .element_bytes = sizeof(particle), .count = COUNT};
    return (simulation){
        .q = oclet_queue_create(ctx, NULL),
        .scatter = oclet_program_kernel(program, "scatter"),
        .locate = oclet_program_kernel(program, "locate"),
        .push = oclet_program_kernel(program, "push"),
        .move = oclet_program_kernel(program, "move"),
        .particles = oclet_buffer_create(ctx, &particles),
        .keys = buffer(ctx, "keys", OCLET_UINT, COUNT),
        .forces = buffer(ctx, "forces", OCLET_FLOAT3, COUNT),
        .starts = buffer(ctx, "starts", OCLET_UINT, CELLS + 1),
    };
}

// `starts` first counts each cell's particles, and the scan turns those counts into positions.
static int find_forces(const simulation *s) {
    return oclet_fill(s->q, s->starts, 0, CELLS + 1, &(cl_uint){0}, 1, NULL) ||
           oclet_run(s->q, s->locate, OCLET_RANGE(COUNT), s->particles, s->keys, s->starts, OCLET_VALUE(box)) ||
           oclet_sort(s->q, &(oclet_sort_desc){.keys = s->keys, .values = s->particles}, NULL) ||
           oclet_scan(s->q, &(oclet_scan_desc){.in = s->starts, .out = s->starts}, NULL) ||
           oclet_run(s->q, s->push, OCLET_LAUNCH(OCLET_GLOBAL(CELLS * GROUP), .local = {GROUP}), s->particles,
                     s->starts, s->forces, OCLET_LOCAL(GROUP), OCLET_VALUE(box));
}

// Only the reads wait for the device.
static int simulate(const simulation *s, long steps, particle *particles, cl_float3 *forces) {
    int failed = oclet_run(s->q, s->scatter, OCLET_RANGE(COUNT), s->particles, OCLET_VALUE(box), SEED) != OCLET_OK;
    for (long step = 0; step < steps && !failed; step++)
        failed = find_forces(s) || //
                 oclet_run(s->q, s->move, OCLET_RANGE(COUNT), s->particles, s->forces, OCLET_VALUE(box));
    return failed || find_forces(s) || oclet_read(s->q, s->particles, 0, COUNT, particles, NULL) ||
           oclet_read(s->q, s->forces, 0, COUNT, forces, NULL);
}

// How far `force` is from the sum over all particles, which knows nothing of cells.
static double force_error(const particle *particles, cl_float3 here, cl_float3 force) {
    double error[3] = {force.s[0], force.s[1], force.s[2]};
    for (const particle *other = particles; other < particles + COUNT; other++) {
        double apart[3], overlap = 1;
        for (int axis = 0; axis < 3; axis++) {
            apart[axis] = (double)here.s[axis] - other->position.s[axis];
            apart[axis] -= SIDE * rint(apart[axis] / SIDE);
            overlap -= apart[axis] * apart[axis];
        }
        for (int axis = 0; axis < 3 && overlap > 0; axis++)
            error[axis] -= box.stiffness * overlap * apart[axis];
    }
    return hypot(error[0], hypot(error[1], error[2]));
}

int main(int argc, char **argv) {
    static particle particles[COUNT];
    static cl_float3 forces[COUNT];
    long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 100;

    oclet_context *ctx = oclet_context_create(NULL);
    simulation s = create(ctx);
    int failed = simulate(&s, steps, particles, forces);
    if (failed)
        fprintf(stderr, "%s\n", oclet_last_error()->message);
    if (oclet_context_close(ctx) || failed)
        return 1;

    int right = 0;
    for (int i = 0; i < COUNT; i++)
        right += force_error(particles, particles[i].position, forces[i]) < 1e-3;
    printf("cells: after %ld steps, %d of %d forces match the sum over every pair\n", steps, right, COUNT);
    return right != COUNT;
}
