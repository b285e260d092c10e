// The kernels of run_test.py, in the styles that users' own come in.
#ifndef REAL
#define REAL float
#endif
typedef REAL real;

__kernel void saxpy(__global real *restrict y, __global const real *restrict x, const real a, const unsigned n) {
    size_t i = get_global_id(0);
    if (i < n)
        y[i] += a * x[i];
}

kernel void place(global int4 *ids, constant int *bias, global int *absent) {
    size_t i = 0;
    for (int axis = 2; axis >= 0; axis--)
        i = i * get_global_size(axis) + get_global_id(axis) - get_global_offset(axis);
    ids[i] = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), absent ? -1 : *bias + get_local_size(1));
}

kernel void sum(global const int *values, volatile global int *total, local int *partial) {
    size_t i = get_local_id(0);
    partial[i] = values[get_global_id(0)];
    for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < step)
            partial[i] += partial[i + step];
    }
    if (i == 0)
        atomic_add(total, partial[0]);
}

typedef struct {
    char tag;
    float2 position;
    int age;
} particle;
typedef enum { BACKWARD = -1, FORWARD = 1 } direction;

kernel void advance(global particle *particles, global particle *before, particle step, direction way) {
    size_t i = get_global_id(0);
    before[i] = particles[i];
    particles[i].position += (float)way * step.position;
    particles[i].age += step.age;
}

kernel void cross_with(global float3 *vectors, float3 other) {
    vectors[get_global_id(0)] = cross(vectors[get_global_id(0)], other);
}

kernel void greet(global long *out, long value) {
    printf("hello %d\n", (int)value);
    *out = value;
}
