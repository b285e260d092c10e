/* What the headers that `oclet gen` writes have in common. Only OCLET_NULL_BUFFER is for direct use. */
#ifndef OCLET_DETAIL_WRAPPER_H
#define OCLET_DETAIL_WRAPPER_H

#include <oclet/oclet.h>

#include <assert.h>

/* Gives a wrapper's kernel a null pointer. A NULL buffer is an error there, as everywhere. */
#define OCLET_NULL_BUFFER oclet_null_buffer_()

static inline oclet_buffer *oclet_null_buffer_(void) {
    const uintptr_t no_address = UINTPTR_MAX;
    oclet_buffer *mark;
    memcpy(&mark, &no_address, sizeof no_address);
    return mark;
}

static inline oclet_arg oclet_buffer_arg_(oclet_buffer *buffer) {
    return buffer == OCLET_NULL_BUFFER ? OCLET_NULL : oclet_arg_make_(OCLET_ARG_OBJECT, OCLET_STRUCT, 0, buffer);
}

static inline oclet_program_desc oclet_empty_program_desc_(void) {
    oclet_program_desc desc;
    memset(&desc, 0, sizeof desc);
    return desc;
}

/* Returns the program, unless it was built without a header's checks and fails them: then it is released. */
OCLET_BEGIN_DECLS
OCLET_API oclet_program *oclet_wrapper_confirm_(oclet_program *program, oclet_source checks);
OCLET_END_DECLS

#ifdef __cplusplus
#include <oclet/detail/wrapper.hpp>
#else
/* A half is given as a float. A cl_half does not compile, as its bits would be taken for a number. */
typedef cl_float oclet_half_number_;

/* Only C++ has buffers whose type says what they hold. */
#define OCLET_BUFFER_OF_(type, Struct) oclet_buffer *

/* C only warns of the wrong pointer, or of a pointer for an integer, and says nothing of a float for an integer. Each
 * of these is its argument, if that compiles. */
/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type */
/* clang-format off */
#define OCLET_POINTER_(T, x) _Generic((x), T *: (x))
#define OCLET_CONST_POINTER_(T, x) _Generic((x), T *: (x), const T *: (x))
#define OCLET_INTEGER_(x) _Generic((x) >> 0, default: (x))
#define OCLET_HALF_NUMBER_(x) _Generic((x), float: (x), double: (x), int: (x))
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */
#endif

#if OCLET_GNU_
#define OCLET_INFINITY_ __builtin_inff()
#define OCLET_NAN_ __builtin_nanf("")
#else
#include <math.h>
#define OCLET_INFINITY_ INFINITY
#define OCLET_NAN_ NAN
#endif

/* A source is longer than the least that a compiler must accept, and a packed struct may hold vectors. */
#ifdef __clang__
#define OCLET_GCC_PRAGMA_(text)
#else
#define OCLET_GCC_PRAGMA_(text) _Pragma(text)
#endif
/* clang-format off */
#if OCLET_GNU_
#define OCLET_BEGIN_WRAPPERS_ \
    _Pragma("GCC diagnostic push") \
    _Pragma("GCC diagnostic ignored \"-Woverlength-strings\"") \
    OCLET_GCC_PRAGMA_("GCC diagnostic ignored \"-Wpacked-not-aligned\"")
#define OCLET_END_WRAPPERS_ _Pragma("GCC diagnostic pop")
#else
/* Microsoft's compiler remarks on anonymous structs, and on padding for alignment. */
#define OCLET_BEGIN_WRAPPERS_ __pragma(warning(push)) __pragma(warning(disable: 4201 4324))
#define OCLET_END_WRAPPERS_ __pragma(warning(pop))
#endif
/* clang-format on */

#endif
