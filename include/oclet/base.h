/* What every other header needs: the handle types, the version and the conventions.
 *
 * Descriptors  An object is made from one descriptor struct. A zero field means the default. The library copies what
 *              it keeps, so a descriptor and its strings need only last for the call.
 * Units        Counts and offsets are in elements unless a name says bytes. Zero is always a valid count.
 * Paths        Paths are UTF-8 on Windows, where either slash separates their parts.
 * Threads      Every object but an event list may be used from any thread. Callbacks run with no library lock held.
 * Fork         In the child of a process that has used OpenCL, every call that can fail does, and releases do nothing.
 */
#ifndef OCLET_BASE_H
#define OCLET_BASE_H

#if !defined(CL_TARGET_OPENCL_VERSION) && !defined(CL_HPP_TARGET_OPENCL_VERSION)
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The first two are the soname, which changes whenever a public layout or signature does. */
#define OCLET_VERSION_MAJOR 0
#define OCLET_VERSION_MINOR 3
#define OCLET_VERSION_PATCH 0

/* All three in one number, which kernels see too: 1.2.3 is 10203. */
#define OCLET_VERSION (OCLET_VERSION_MAJOR * 10000 + OCLET_VERSION_MINOR * 100 + OCLET_VERSION_PATCH)

/* On Windows the linker chooses the exports, and calls need no mark, so one header serves the DLL and the archive. */
#if defined(__GNUC__) && !defined(_WIN32)
#define OCLET_API __attribute__((visibility("default")))
#else
#define OCLET_API
#endif

/* clang-cl has GNU C's extensions, though it does not say so. */
#if defined(__GNUC__) || defined(__clang__)
#define OCLET_GNU_ 1
#define OCLET_EXTENSION_ __extension__
#define OCLET_COLD __attribute__((cold))
#define OCLET_NODISCARD __attribute__((warn_unused_result))
#else
#define OCLET_GNU_ 0
#define OCLET_EXTENSION_
#define OCLET_COLD
#define OCLET_NODISCARD
#endif

#if defined(_MSC_VER) && !OCLET_GNU_ && !defined(__cplusplus) && (_MSC_VER < 1939 || !defined(__STDC_VERSION__))
#error "In C, Oclet needs Visual Studio 2022 17.9 or later, and /std:c11 or later"
#endif

/* To MinGW's GCC, "printf" means Microsoft's old formats, which lack %zu. */
#if defined(__clang__)
#define OCLET_PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#elif defined(__GNUC__)
#define OCLET_PRINTF(format_index, first_index) __attribute__((format(gnu_printf, format_index, first_index)))
#else
#define OCLET_PRINTF(format_index, first_index)
#endif

#ifdef __cplusplus
#define OCLET_BEGIN_DECLS extern "C" {
#define OCLET_END_DECLS }
#else
#define OCLET_BEGIN_DECLS
#define OCLET_END_DECLS
#endif

OCLET_BEGIN_DECLS

typedef struct oclet_platform oclet_platform;
typedef struct oclet_device oclet_device;
typedef struct oclet_context oclet_context;
typedef struct oclet_queue oclet_queue;
typedef struct oclet_event oclet_event;
typedef struct oclet_buffer oclet_buffer;
typedef struct oclet_host_block oclet_host_block;
typedef struct oclet_mapping oclet_mapping;
typedef struct oclet_image oclet_image;
typedef struct oclet_sampler oclet_sampler;
typedef struct oclet_program oclet_program;
typedef struct oclet_kernel oclet_kernel;

/* The version of the library that is running, such as "0.2.0". */
OCLET_API const char *oclet_library_version(void);

OCLET_END_DECLS
#endif
