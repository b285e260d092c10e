/* The structs that cells.c and cells.cl share. With the cl_ types, both sides lay them out alike. */
#ifndef CELLS_H
#define CELLS_H

typedef struct particle {
    cl_float3 position, velocity;
} particle;

/* A cube of side^3 cells that wraps around. A cell is 1 wide, which is as far as a particle pushes. */
typedef struct world {
    cl_int side; /* at least 4, so that a cell's neighbours lie within half the world */
    cl_float stiffness, time_step;
} world;

#endif
