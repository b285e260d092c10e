/* Random numbers for kernels: #include <oclet/random.cl>
 *
 *     float4 u = oclet_random_float4(seed, get_global_id(0), step);
 *
 * There is no state. A seed has 2^32 independent streams of 2^64 blocks, and a block gives four 32-bit numbers or two
 * 64-bit ones. Blocks 0, 1, 2... of a stream are what oclet_random writes to a buffer, and have the same bits on every
 * device, unless the program is built with an option that relaxes floating-point arithmetic.
 *
 * Names that end in an underscore are not for direct use. */
#ifndef OCLET_RANDOM_CL
#define OCLET_RANDOM_CL

#define OCLET_INLINE_ static inline __attribute__((always_inline, unused))

/* Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3". */
OCLET_INLINE_ uint4 oclet_philox(uint4 counter, uint2 key) {
    uint c0 = counter.x, c1 = counter.y, c2 = counter.z, c3 = counter.w, k0 = key.x, k1 = key.y;
#pragma unroll
    for (int turn = 0; turn < 10; turn++) {
        ulong first = (ulong)c0 * 0xd2511f53u, second = (ulong)c2 * 0xcd9e8d57u;
        c0 = (uint)(second >> 32) ^ c1 ^ k0;
        c1 = (uint)second;
        c2 = (uint)(first >> 32) ^ c3 ^ k1;
        c3 = (uint)first;
        k0 += 0x9e3779b9u;
        k1 += 0xbb67ae85u;
    }
    return (uint4)(c0, c1, c2, c3);
}

/* A number that is rejected is drawn again from the same place, with the next `attempt`. */
OCLET_INLINE_ uint4 oclet_draw_(ulong seed, uint stream, ulong block, uint attempt) {
    return oclet_philox((uint4)((uint)block, (uint)(block >> 32), stream, attempt),
                        (uint2)((uint)seed, (uint)(seed >> 32)));
}

OCLET_INLINE_ ulong2 oclet_widen_(uint4 bits) {
    return (ulong2)((ulong)bits.y << 32 | bits.x, (ulong)bits.w << 32 | bits.z);
}

/* Any value. */
OCLET_INLINE_ uint4 oclet_random_uint4(ulong seed, uint stream, ulong block) {
    return oclet_draw_(seed, stream, block, 0);
}

OCLET_INLINE_ ulong2 oclet_random_ulong2(ulong seed, uint stream, ulong block) {
    return oclet_widen_(oclet_draw_(seed, stream, block, 0));
}

/* In [0, bound), without bias, by Lemire's multiplication and rejection. A bound of 0 gives 0. */
OCLET_INLINE_ uint4 oclet_random_uint4_below(ulong seed, uint stream, ulong block, uint bound) {
    uint4 bits = oclet_draw_(seed, stream, block, 0);
    uint4 low = bits * bound;
    if ((low.x < bound) | (low.y < bound) | (low.z < bound) | (low.w < bound)) {
        uint excess = -bound % bound;
        for (uint attempt = 1; any(bits * bound < excess); attempt++)
            bits = bits * bound < excess ? oclet_draw_(seed, stream, block, attempt) : bits;
    }
    return convert_uint4(convert_ulong4(bits) * bound >> 32);
}

OCLET_INLINE_ ulong2 oclet_random_ulong2_below(ulong seed, uint stream, ulong block, ulong bound) {
    ulong2 bits = oclet_random_ulong2(seed, stream, block);
    if (any(bits * bound < bound)) {
        ulong excess = -bound % bound;
        for (uint attempt = 1; any(bits * bound < excess); attempt++)
            bits = bits * bound < excess ? oclet_widen_(oclet_draw_(seed, stream, block, attempt)) : bits;
    }
    return mul_hi(bits, (ulong2)bound);
}

OCLET_INLINE_ float oclet_unit_float_(uint bits) {
    return (float)(int)(bits >> 8) * 0x1p-24f;
}

/* In [0, 1), in steps of 2^-24. */
OCLET_INLINE_ float4 oclet_random_float4(ulong seed, uint stream, ulong block) {
    uint4 bits = oclet_draw_(seed, stream, block, 0);
    return (float4)(oclet_unit_float_(bits.x), oclet_unit_float_(bits.y), oclet_unit_float_(bits.z),
                    oclet_unit_float_(bits.w));
}

/* Normal numbers come from the Box-Muller transform. OpenCL lets log, sin, cos, and a float's sqrt and division, differ
 * between devices, so they are made here from the operations that every device must round alike. No product is added
 * to anything except by fma, as a compiler may fuse the two or not. */

/* Of a number in (0, 1], as 2 atanh((m - 1) / (m + 1)) plus the exponent's part, for m within a factor of root 2 of 1.
 */
OCLET_INLINE_ float oclet_log_float_(float value) {
    int exponent = (as_int(value) - as_int(M_SQRT1_2_F)) >> 23;
    float m = as_float(as_int(value) - exponent * (1 << 23)), sum = m + 1;
    float inverse = fma(sum, -0.239f, 0.985f);
    inverse = fma(fma(-sum, inverse, 1.0f), inverse, inverse);
    inverse = fma(fma(-sum, inverse, 1.0f), inverse, inverse);
    float s = (m - 1) * inverse, z = s * s;
    float series = fma(fma(fma(fma(z, 2.0f / 9, 2.0f / 7), z, 2.0f / 5), z, 2.0f / 3), z, 2.0f);
    return fma((float)exponent, M_LN2_F, s * series);
}

/* By Newton's method on the reciprocal root, from a guess that halves the exponent. */
OCLET_INLINE_ float oclet_sqrt_float_(float value) {
    float inverse = as_float(0x5f375a86u - (as_uint(value) >> 1));
#pragma unroll
    for (int turn = 0; turn < 3; turn++)
        inverse = fma(fma(value * inverse, -inverse, 1.0f), 0.5f * inverse, inverse);
    return value * inverse;
}

/* The angle is within an eighth of a turn of 0, where Taylor's series are short; two bits then pick the quarter. */
OCLET_INLINE_ float2 oclet_normal_floats_(uint radius_bits, uint angle_bits) {
    float radius = oclet_sqrt_float_(-2 * oclet_log_float_(fma((float)radius_bits, 0x1p-32f, 0x1p-33f)));
    float angle = (float)as_int(angle_bits << 2) * (M_PI_4_F * 0x1p-31f), z = angle * angle;
    float sine = angle * fma(fma(fma(fma(z, 1.0f / 362880, -1.0f / 5040), z, 1.0f / 120), z, -1.0f / 6), z, 1.0f);
    float cosine = fma(fma(fma(fma(z, 1.0f / 40320, -1.0f / 720), z, 1.0f / 24), z, -0.5f), z, 1.0f);
    bool quarter = angle_bits >> 30 & 1;
    radius = angle_bits >> 31 ? -radius : radius;
    return (float2)(radius * (quarter ? -sine : cosine), radius * (quarter ? cosine : sine));
}

/* With mean 0 and deviation 1. They reach 6.7 deviations. */
OCLET_INLINE_ float4 oclet_random_normal_float4(ulong seed, uint stream, ulong block) {
    uint4 bits = oclet_draw_(seed, stream, block, 0);
    float2 first = oclet_normal_floats_(bits.x, bits.y), second = oclet_normal_floats_(bits.z, bits.w);
    return (float4)(first.x, first.y, second.x, second.y);
}

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

/* In [0, 1), in steps of 2^-53. */
OCLET_INLINE_ double2 oclet_random_double2(ulong seed, uint stream, ulong block) {
    ulong2 bits = oclet_random_ulong2(seed, stream, block);
    return (double2)((double)(long)(bits.x >> 11) * 0x1p-53, (double)(long)(bits.y >> 11) * 0x1p-53);
}

OCLET_INLINE_ double oclet_log_double_(double value) {
    long exponent = (as_long(value) - as_long(M_SQRT1_2)) >> 52;
    double m = as_double(as_long(value) - exponent * (1L << 52));
    double s = (m - 1) / (m + 1), series = 0;
#pragma unroll
    for (int power = 21; power > 0; power -= 2)
        series = fma(series, s * s, 2.0 / power);
    return fma((double)(int)exponent, M_LN2, s * series);
}

/* With mean 0 and deviation 1. They reach 9.4 deviations. */
OCLET_INLINE_ double2 oclet_random_normal_double2(ulong seed, uint stream, ulong block) {
    ulong2 bits = oclet_random_ulong2(seed, stream, block);
    double radius = sqrt(-2 * oclet_log_double_(fma((double)bits.x, 0x1p-64, 0x1p-65)));
    double angle = (double)as_long(bits.y << 2) * (M_PI_4 * 0x1p-63), z = -(angle * angle);
    double sine = 0, cosine = 0, factorial = 355687428096000; /* of 17 */
#pragma unroll
    for (int power = 17; power > 0; power -= 2) {
        sine = fma(sine, z, 1 / factorial);
        cosine = fma(cosine, z, power / factorial);
        factorial /= power > 1 ? power * (power - 1) : 1;
    }
    sine *= angle;
    bool quarter = bits.y >> 62 & 1;
    radius = bits.y >> 63 ? -radius : radius;
    return (double2)(radius * (quarter ? -sine : cosine), radius * (quarter ? cosine : sine));
}

#endif
#endif
