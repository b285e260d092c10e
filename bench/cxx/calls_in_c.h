/* The jobs of calls.cpp, as a C program would write them. Each returns when its last command has been issued. */
#pragma once

#include "bench.h"

OCLET_BEGIN_DECLS

typedef struct c_objects {
    oclet_queue *queue;
    oclet_kernel *add;
    oclet_buffer *x, *y; /* of uint */
    cl_uint *host;
    size_t count;
} c_objects;

void c_launch(const c_objects *on);
void c_write(const c_objects *on);
void c_read(const c_objects *on);
void c_evaluate(const c_objects *on);
void c_reduce(const c_objects *on); /* every element must be 1 */
void c_scan(const c_objects *on);

OCLET_END_DECLS
