/* What oclet._math gives oclet._core. It is a module apart, as CLBlast cannot be loaded without an OpenCL loader. */
#pragma once

#include <Python.h> // which must come first

#include <oclet/math.h>

#define MATH_MODULE "oclet._math"
#define MATH_CAPSULE MATH_MODULE ".calls"

typedef struct math_calls {
    __typeof__(oclet_matrix_of) *matrix_of;
    __typeof__(oclet_gemm) *gemm;
    __typeof__(oclet_fft) *fft;
} math_calls;
