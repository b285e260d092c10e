// Every kind of type and parameter that a wrapper has to carry to the device.
#include "shapes/pair.h"

#include <oclet/random.cl>

#define TILE (SIDE * SIDE) // SIDE comes from the command line

typedef enum { BACKWARD = -1, FORWARD = 1 } Direction;
enum Mask { LOW_BIT = 1, HIGH_BIT = 1L << 40 };

typedef struct {
    char tag;
    float3 position;
    short marks[2][3];
} Inner;

struct __attribute__((packed)) Packed {
    char first;
    int second;
    float2 third;
};

typedef struct {
    uchar kind;
    Inner inner[2];
    union {
        uint bits;
        struct {
            ushort low, high;
        };
    };
    struct Packed packed;
    int spaced __attribute__((aligned(32)));
    Direction class;
    long last;
} Outer;

kernel void transform(global Pair *out, Pair in) {
    *out = (Pair){2 * in.a + 10, 10 * in.b + 100};
}

kernel void flatten(global float *out, Outer in) {
    const Inner inner = in.inner[1];
    const float fields[] = {
        in.kind, inner.tag,       inner.position.x, inner.position.y,  inner.position.z, inner.marks[1][2], in.low,
        in.high, in.packed.first, in.packed.second, in.packed.third.y, in.spaced,        in.class,          in.last,
    };
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        out[i] = fields[i];
}

kernel void numbers(global long *out, global const int *optional, char c, ulong u, float3 v, Direction d, enum Mask m) {
    const long values[] = {optional ? *optional : -7, c, u, v.z, d, m, TILE};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        out[i] = values[i];
}

kernel void reverse(global int *values, local int *scratch) {
    scratch[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = scratch[get_local_size(0) - 1 - get_local_id(0)];
}

#ifdef __IMAGE_SUPPORT__
kernel void sample(global float *out, read_only image2d_t image, sampler_t sampler) {
    *out = read_imagef(image, sampler, (float2)(1.5f, 0.5f)).y;
}
#endif

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef struct {
    half value;
} Small;

kernel void widen(global float *out, half in, Small more) {
    *out = vload_half(0, &in) + vload_half(0, &more.value);
}
#endif
