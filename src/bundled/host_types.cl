/* The host's names for scalars and vectors, such as cl_float3, so that one header can define a struct for both sides.
 */
#ifndef OCLET_HOST_TYPES_CL
#define OCLET_HOST_TYPES_CL

#define OCLET_NAME_TYPES_(host, device)                                                                                \
    typedef device host;                                                                                               \
    typedef device##2 host##2;                                                                                         \
    typedef device##3 host##3;                                                                                         \
    typedef device##4 host##4;                                                                                         \
    typedef device##8 host##8;                                                                                         \
    typedef device##16 host##16

OCLET_NAME_TYPES_(cl_char, char);
OCLET_NAME_TYPES_(cl_uchar, uchar);
OCLET_NAME_TYPES_(cl_short, short);
OCLET_NAME_TYPES_(cl_ushort, ushort);
OCLET_NAME_TYPES_(cl_int, int);
OCLET_NAME_TYPES_(cl_uint, uint);
OCLET_NAME_TYPES_(cl_long, long);
OCLET_NAME_TYPES_(cl_ulong, ulong);
OCLET_NAME_TYPES_(cl_half, ushort); /* its bits, as on the host */
OCLET_NAME_TYPES_(cl_float, float);
#ifdef cl_khr_fp64
OCLET_NAME_TYPES_(cl_double, double);
#endif

#undef OCLET_NAME_TYPES_
#endif
