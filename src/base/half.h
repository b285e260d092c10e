#pragma once

#include <oclet/base.h>

#include <CL/cl_half.h>

/* Khronos's function shifts the sign into an int's top bit, which is undefined. */
static inline float half_to_float(cl_half bits) {
    float magnitude = cl_half_to_float(bits & 0x7fff);
    return bits & 0x8000 ? -magnitude : magnitude;
}
