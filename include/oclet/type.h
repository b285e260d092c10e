/* Element types, named as in OpenCL C. */
#ifndef OCLET_TYPE_H
#define OCLET_TYPE_H

#include <oclet/base.h>

OCLET_BEGIN_DECLS

/* clang-format off */
/* The low byte is the scalar and the next byte a vector's lanes. */
typedef enum oclet_type {
    OCLET_STRUCT, /* anything else, known only by its size */
    OCLET_CHAR, OCLET_UCHAR, OCLET_SHORT, OCLET_USHORT, OCLET_INT, OCLET_UINT, OCLET_LONG, OCLET_ULONG,
    OCLET_HALF, OCLET_FLOAT, OCLET_DOUBLE,

    OCLET_CHAR2 = 0x201, OCLET_UCHAR2, OCLET_SHORT2, OCLET_USHORT2, OCLET_INT2, OCLET_UINT2,
    OCLET_LONG2, OCLET_ULONG2, OCLET_HALF2, OCLET_FLOAT2, OCLET_DOUBLE2,

    OCLET_CHAR3 = 0x301, OCLET_UCHAR3, OCLET_SHORT3, OCLET_USHORT3, OCLET_INT3, OCLET_UINT3,
    OCLET_LONG3, OCLET_ULONG3, OCLET_HALF3, OCLET_FLOAT3, OCLET_DOUBLE3,

    OCLET_CHAR4 = 0x401, OCLET_UCHAR4, OCLET_SHORT4, OCLET_USHORT4, OCLET_INT4, OCLET_UINT4,
    OCLET_LONG4, OCLET_ULONG4, OCLET_HALF4, OCLET_FLOAT4, OCLET_DOUBLE4,

    OCLET_CHAR8 = 0x801, OCLET_UCHAR8, OCLET_SHORT8, OCLET_USHORT8, OCLET_INT8, OCLET_UINT8,
    OCLET_LONG8, OCLET_ULONG8, OCLET_HALF8, OCLET_FLOAT8, OCLET_DOUBLE8,

    OCLET_CHAR16 = 0x1001, OCLET_UCHAR16, OCLET_SHORT16, OCLET_USHORT16, OCLET_INT16, OCLET_UINT16,
    OCLET_LONG16, OCLET_ULONG16, OCLET_HALF16, OCLET_FLOAT16, OCLET_DOUBLE16,
} oclet_type;
/* clang-format on */

/* The bytes that one element takes; a 3-vector takes as many as a 4-vector. 0 for OCLET_STRUCT or an invalid value. */
OCLET_API size_t oclet_type_size(oclet_type type);

/* OCLET_FLOAT4 has the scalar OCLET_FLOAT and 4 lanes. A scalar has 1 lane. */
OCLET_API oclet_type oclet_type_scalar(oclet_type type);
OCLET_API unsigned oclet_type_lanes(oclet_type type);

/* The type with that scalar and lane count, or OCLET_STRUCT if there is none. */
OCLET_API oclet_type oclet_type_vector(oclet_type scalar, unsigned lanes);

/* Whether the scalar is half, float or double; whether it can be negative. */
OCLET_API bool oclet_type_is_float(oclet_type type);
OCLET_API bool oclet_type_is_signed(oclet_type type);

/* "float4", or "struct"; and back again, where any other name gives OCLET_STRUCT. */
OCLET_API const char *oclet_type_name(oclet_type type);
OCLET_API oclet_type oclet_type_from_name(const char *name);

OCLET_END_DECLS
#endif
