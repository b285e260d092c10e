/* Programs: OpenCL C, built for the devices of a context. */
#ifndef OCLET_PROGRAM_H
#define OCLET_PROGRAM_H

#include <oclet/error.h>

OCLET_BEGIN_DECLS

#define OCLET_MAX_SOURCE_BYTES (64u << 20)

typedef struct oclet_program_desc {
    const char *label;   /* the path, by default */
    const char *source;  /* the text, or... */
    const char *path;    /* ...a file that holds it */
    const char *options; /* for the driver's compiler, such as "-D N=4 -cl-mad-enable" */
} oclet_program_desc;

/* If the compiler fails, the status is OCLET_ERROR_BUILD and the message holds its whole log. */
OCLET_API oclet_program *oclet_program_build(oclet_context *context, const oclet_program_desc *desc);

/* The compiler's warnings for one of the context's devices, or "". */
OCLET_API const char *oclet_program_log(const oclet_program *program, size_t device_index);

/* A kernel belongs to its program and needs no release; retaining it keeps the program. If there is no such kernel, the
 * message lists those there are. */
OCLET_API oclet_kernel *oclet_program_kernel(oclet_program *program, const char *name);

/* The kernels in the order of their names. */
OCLET_API size_t oclet_program_kernel_count(const oclet_program *program);
OCLET_API oclet_kernel *oclet_program_kernel_at(oclet_program *program, size_t index);

OCLET_API cl_program oclet_program_handle(const oclet_program *program);

OCLET_END_DECLS
#endif
