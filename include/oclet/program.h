/* Programs: OpenCL C, SPIR-V or binaries, built for the devices of a context.
 *
 * `#include "name"` looks beside the including file, then in the include folders, then among the headers in memory,
 * and last, from a source given as text, in the current folder. `#include <name>` looks only in the folders and in
 * memory. The library's own headers, <oclet/...>, come after those. Compiler messages name your files and lines.
 *
 * Builds go through the cache (cache.h). With OCLET_DEBUG=1, those for CPU devices skip it and suit a debugger.
 */
#ifndef OCLET_PROGRAM_H
#define OCLET_PROGRAM_H

#include <oclet/build_config.h>
#include <oclet/cache.h>

OCLET_BEGIN_DECLS

/* For a program's sources and headers together. */
#define OCLET_MAX_SOURCE_BYTES (64u << 20)
#define OCLET_MAX_INCLUDE_DEPTH 192

/* UTF-8 text. `name` is what messages call it, and what an #include calls a header, which must have one. */
typedef struct oclet_source {
    const char *name;
    const char *text; /* NULL for the file at the path `name` */
} oclet_source;

typedef struct oclet_bytes {
    const void *data;
    size_t size;
} oclet_bytes;

typedef struct oclet_program_desc {
    const char *label; /* the path, by default */

    /* Give exactly one of `source`, `path`, `sources`, `spirv`, `saved` and `binaries`. */
    const char *source;          /* OpenCL C */
    const char *path;            /* a file of OpenCL C or SPIR-V, or a saved program */
    const oclet_source *sources; /* compiled as one text, each starting on a new line */
    size_t source_count;

    const char *const *include_folders;
    size_t include_folder_count;
    const oclet_source *headers; /* texts in memory, which #include finds by their names */
    size_t header_count;

    const oclet_build_config *config;
    const char *options; /* compiler options, added after those of `config`, as in "-D N=4 -I include" */
    oclet_cache_desc cache;

    oclet_bytes spirv;
    oclet_bytes saved; /* the contents of a saved program's file; see oclet_program_load */
    /* Binaries in the driver's own format, one for each device that the program is built for. Nothing can check
     * them, and drivers crash on damaged ones: prefer saved programs. */
    const oclet_bytes *binaries;
    size_t binary_count;
} oclet_program_desc;

/* If the compiler fails, the status is OCLET_ERROR_BUILD and the message holds its whole log. */
OCLET_API oclet_program *oclet_program_build(oclet_context *context, const oclet_program_desc *desc);

/* A kernel belongs to its program and needs no release; retaining it keeps the program. If there is no such kernel, the
 * message lists those there are. */
OCLET_API oclet_kernel *oclet_program_kernel(oclet_program *program, const char *name);

/* The kernels in the order of their names. */
OCLET_API size_t oclet_program_kernel_count(const oclet_program *program);
OCLET_API oclet_kernel *oclet_program_kernel_at(oclet_program *program, size_t index);

/* Building in the background */

/* Runs once, on the build's thread, and may use the program, which is lent. If the build failed, oclet_last_error says
 * why. It must not close the context. */
typedef void (*oclet_build_callback)(oclet_program *program, oclet_status status, void *user);

/* Reads the files, leaves the compiling to another thread and returns the program at once; if it returns NULL, there
 * is no callback. Every call that is given the program waits for the build, and closing the context waits for the
 * callback too. `callback` may be NULL. A program whose build has failed keeps its logs and has no kernels. */
OCLET_API oclet_program *oclet_program_start(oclet_context *context, const oclet_program_desc *desc,
                                             oclet_build_callback callback, void *user);

/* Waits for the build and, except from inside it, for the callback. Returns the build's failure. */
OCLET_API OCLET_NODISCARD oclet_status oclet_program_wait(oclet_program *program);

/* Whether the build has ended, in success or failure. */
OCLET_API bool oclet_program_poll(const oclet_program *program);

/* What a program is */

typedef enum oclet_program_origin {
    OCLET_FROM_SOURCE = 1, /* the compiler ran, on OpenCL C or SPIR-V */
    OCLET_FROM_CACHE,
    OCLET_FROM_SAVED, /* the binaries in a saved program */
    OCLET_FROM_BINARIES,
    OCLET_FROM_LINKER,
    OCLET_FROM_ADOPTION,
} oclet_program_origin;

/* 0 for a NULL program. */
OCLET_API oclet_program_origin oclet_program_get_origin(const oclet_program *program);

typedef enum oclet_build_status {
    OCLET_BUILD_NONE, /* the device was not chosen */
    OCLET_BUILD_SUCCEEDED,
    OCLET_BUILD_FAILED,
} oclet_build_status;

/* For one of the context's devices. The log holds the compiler's messages, or is "". */
OCLET_API oclet_build_status oclet_program_status(const oclet_program *program, size_t device_index);
OCLET_API const char *oclet_program_log(const oclet_program *program, size_t device_index);

/* The driver's binary for one of the context's devices. It lasts as long as the program. */
OCLET_API OCLET_NODISCARD oclet_status oclet_program_binary(oclet_program *program, size_t device_index,
                                                            oclet_bytes *binary);

/* The texts that it was built from: the sources in order, then any defines, as "<defines>", and the headers that they
 * include. The library's own macros, such as OCLET_VERSION, may be one more "<defines>". Past the last, or if the
 * source is not known, both fields are NULL. */
OCLET_API oclet_source oclet_program_source(const oclet_program *program, size_t index);

/* The named and free options, as the compiler was given them. */
OCLET_API const char *oclet_program_options(const oclet_program *program);

/* Saved programs */

typedef struct oclet_save_desc {
    bool without_source; /* leaves the source out, so the file loads only where one of its binaries fits */
    /* Builds of the same source and configuration in other contexts, whose binaries the file is to hold too. */
    oclet_program *const *others;
    size_t other_count;
} oclet_save_desc;

/* Writes the configuration, the signatures, the binaries and any source, with its headers, to one file, which is
 * replaced whole or not at all. `desc` may be NULL. */
OCLET_API OCLET_NODISCARD oclet_status oclet_program_save(oclet_program *program, const char *path,
                                                          const oclet_save_desc *desc);

/* Uses the file's binaries if they were made by these devices and drivers, and else builds its source. A damaged file
 * is refused. For a label, a choice of devices or a cache, give the path to oclet_program_build instead. */
OCLET_API oclet_program *oclet_program_load(oclet_context *context, const char *path);

/* Separate compiling and linking, which does not use the cache */

/* Compiles OpenCL C or SPIR-V to an object, which has no kernels until it is linked. */
OCLET_API oclet_program *oclet_program_compile(oclet_context *context, const oclet_program_desc *desc);

typedef struct oclet_link_desc {
    const char *label;
    oclet_program *const *inputs; /* objects and libraries, all for the same devices */
    size_t input_count;
    bool library;        /* makes an input for another link */
    const char *options; /* for the driver's linker */
} oclet_link_desc;

OCLET_API oclet_program *oclet_program_link(oclet_context *context, const oclet_link_desc *desc);

/* Working with raw OpenCL */

/* Retains a program that was built elsewhere, in the same driver context. Arguments are checked as far as the driver
 * describes them, and some drivers describe them only if the program was built with -cl-kernel-arg-info. If the
 * driver still has the source, and the source includes nothing, typedefs are resolved too, and ranges such as a
 * prime count are sped up. launch.h says what a parameter of unknown type takes. */
OCLET_API oclet_program *oclet_program_adopt(oclet_context *context, cl_program handle);

OCLET_API cl_program oclet_program_handle(const oclet_program *program);

OCLET_END_DECLS
#endif
