/* What a kernel takes and what it needs. A kernel holds no arguments, so threads may share it freely. */
#ifndef OCLET_KERNEL_H
#define OCLET_KERNEL_H

#include <oclet/buffer.h>

OCLET_BEGIN_DECLS

typedef enum oclet_parameter_kind {
    OCLET_PARAMETER_UNKNOWN, /* the driver does not say */
    OCLET_PARAMETER_VALUE,
    OCLET_PARAMETER_GLOBAL, /* pointers, by address space */
    OCLET_PARAMETER_CONSTANT,
    OCLET_PARAMETER_LOCAL,
    OCLET_PARAMETER_IMAGE,
    OCLET_PARAMETER_SAMPLER,
    OCLET_PARAMETER_OTHER, /* a pipe or a device queue */
} oclet_parameter_kind;

/* The type is that of the value, or of what the pointer points to, with typedefs resolved; for a pointer to arrays, it
 * is that of their innermost elements. If it could not be learnt, as for void, `element_bytes` is 0. Such a pointer
 * takes any buffer, and such a value only OCLET_VALUE. */
typedef struct oclet_parameter {
    const char *name;
    const char *type_name;   /* "real"; an image or a sampler has its built-in name, even behind a typedef */
    const char *declaration; /* "global const real *", or "global uchar (*)[6]" */
    oclet_parameter_kind kind;
    oclet_access access; /* OCLET_READ_ONLY for const and constant pointers */
    oclet_type type;
    size_t element_bytes;
    bool is_enum;        /* it is an enum, so it takes integers of either sign */
    size_t array_length; /* for a pointer to arrays, the elements in each array; otherwise 0 */
} oclet_parameter;

typedef struct oclet_signature {
    const char *name;
    const oclet_parameter *parameters;
    size_t parameter_count;
} oclet_signature;

/* NULL only for a NULL kernel. */
OCLET_API const oclet_signature *oclet_kernel_signature(const oclet_kernel *kernel);

typedef struct oclet_kernel_limits {
    size_t max_group_size;           /* the most items in a work-group */
    size_t preferred_group_multiple; /* groups run best at a multiple of this size */
    size_t required_group[3];        /* from reqd_work_group_size, or zeros */
    uint64_t local_memory_bytes;     /* declared in the kernel, before any argument */
    uint64_t private_memory_bytes;   /* for each item */
} oclet_kernel_limits;

/* On one of the context's devices; NULL if there is no such device, or the program was not built for it. */
OCLET_API const oclet_kernel_limits *oclet_kernel_get_limits(const oclet_kernel *kernel, size_t device_index);

/* What the library may do with a range that is given no group size, because the kernel could not tell. */
typedef enum oclet_freedom {
    OCLET_NOT_FREE,        /* nothing: the driver chooses the groups */
    OCLET_FREE_TO_REGROUP, /* choose any groups that divide it, as the kernel asks only about the whole range */
    OCLET_FREE,            /* that, and also run it as several launches */
} oclet_freedom;

typedef struct oclet_kernel_freedom {
    oclet_freedom level;
    const char *obstacle; /* why it is not freer, as in "blur.cl:14 uses barrier"; NULL if it is free */
} oclet_kernel_freedom;

/* It is judged from all that the kernel can reach, through functions and macros. In doubt, a kernel is not free. NULL
 * only for a NULL kernel. */
OCLET_API const oclet_kernel_freedom *oclet_kernel_get_freedom(const oclet_kernel *kernel);

/* NULL if the kernel's context checks (context.h), and all that the kernel does can be checked. Otherwise it says what
 * goes unchecked, as in "it is SPIR-V". The text lasts as long as the kernel. */
OCLET_API const char *oclet_kernel_unchecked(const oclet_kernel *kernel);

/* Retains a kernel that was made elsewhere, and adopts its program (see oclet_program_adopt). Release the result. */
OCLET_API oclet_kernel *oclet_kernel_adopt(oclet_context *context, cl_kernel handle);

/* Every launch sets all the arguments of this handle, so raw calls must not use it at the same time as one. */
OCLET_API cl_kernel oclet_kernel_handle(const oclet_kernel *kernel);

OCLET_END_DECLS
#endif
