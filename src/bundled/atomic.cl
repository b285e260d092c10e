/* Atomic add, min and max on floats and doubles. <oclet/group.cl> includes this.
 *
 * For OP of add, min and max:
 *
 *     float oclet_atomic_OP_float(volatile global float *address, float value)
 *     float oclet_atomic_OP_local_float(volatile local float *address, float value)
 *     double oclet_atomic_OP_double(volatile global double *address, double value)
 *     double oclet_atomic_OP_local_double(volatile local double *address, double value)
 *
 * Each returns what the address held before. Like the built-in atomics, they order no other access to memory.
 *
 * For min and max, -0 is less than +0, and a NaN loses to any number, whether it is the argument or at the address.
 * Additions round in the order in which they arrive, so a sum's last bits can differ between runs. On NVIDIA's driver,
 * adding floats in global memory flushes subnormals to zero.
 *
 * Those for doubles exist where OCLET_HAS_DOUBLE_ATOMICS is defined. To add them on an NVIDIA card before Pascal, which
 * has no instruction for it, define OCLET_NO_PTX.
 *
 * Names that end in an underscore are not for direct use. */
#ifndef OCLET_ATOMIC_CL
#define OCLET_ATOMIC_CL

#define OCLET_INLINE_ static inline __attribute__((always_inline, unused))

#if defined(__NV_CL_C_VERSION) && !defined(OCLET_NO_PTX)
#define OCLET_PTX_
#endif

/* As bits, since a compiler that relaxes arithmetic warns of INFINITY. */
#define OCLET_FLOAT_INFINITY_ 0x7f800000
#define OCLET_DOUBLE_INFINITY_ 0x7ff0000000000000L

/* These look only at bits, so options that relax arithmetic do not change them. Flipping the magnitude of a negative
 * number makes the order of signed integers that of floats. */
#define OCLET_DEFINE_ORDER_(T, SIGNED, MAGNITUDE, INFINITE)                                                            \
    OCLET_INLINE_ bool oclet_is_nan_##T##_(T value) {                                                                  \
        return (as_##SIGNED(value) & MAGNITUDE) > INFINITE;                                                            \
    }                                                                                                                  \
    OCLET_INLINE_ SIGNED oclet_rank_##T##_(T value) {                                                                  \
        return as_##SIGNED(value) < 0 ? as_##SIGNED(value) ^ MAGNITUDE : as_##SIGNED(value);                           \
    }                                                                                                                  \
    OCLET_INLINE_ T oclet_min_##T##_(T a, T b) {                                                                       \
        bool is_less = oclet_rank_##T##_(b) < oclet_rank_##T##_(a);                                                    \
        return !oclet_is_nan_##T##_(b) && (is_less || oclet_is_nan_##T##_(a)) ? b : a;                                 \
    }                                                                                                                  \
    OCLET_INLINE_ T oclet_max_##T##_(T a, T b) {                                                                       \
        bool is_greater = oclet_rank_##T##_(b) > oclet_rank_##T##_(a);                                                 \
        return !oclet_is_nan_##T##_(b) && (is_greater || oclet_is_nan_##T##_(a)) ? b : a;                              \
    }

/* Swaps `combined`, an expression of `held`, for what the address holds. `held` starts as a guess, since a plain read
 * would be a race, and ends as what was replaced. ATOMIC is how the names of the built-ins for that width start. */
#define OCLET_SWAP_IN_(SPACE, T, SIGNED, ATOMIC, combined)                                                             \
    for (bool is_done = false; !is_done;) {                                                                            \
        SIGNED seen = ATOMIC##_cmpxchg((volatile SPACE SIGNED *)address, as_##SIGNED(held), as_##SIGNED(combined));    \
        is_done = seen == as_##SIGNED(held);                                                                           \
        held = as_##T(seen);                                                                                           \
    }

/* Floats with no sign have the order of signed integers, and the rest the OPPOSITE of that of unsigned ones. So one
 * built-in does it, unless it meets a NaN that it takes for the winner. */
#define OCLET_DEFINE_EXTREME_(NAME, SPACE, T, SIGNED, ATOMIC, OP, OPPOSITE, STUCK_SIGN)                                \
    OCLET_INLINE_ T NAME(volatile SPACE T *address, T value) {                                                         \
        if (oclet_is_nan_##T##_(value))                                                                                \
            return as_##T(ATOMIC##_or((volatile SPACE SIGNED *)address, (SIGNED)0));                                   \
        T held = as_##SIGNED(value) >= 0                                                                               \
                     ? as_##T(ATOMIC##_##OP((volatile SPACE SIGNED *)address, as_##SIGNED(value)))                     \
                     : as_##T(ATOMIC##_##OPPOSITE((volatile SPACE u##SIGNED *)address, as_u##SIGNED(value)));          \
        if (oclet_is_nan_##T##_(held) && (as_##SIGNED(held) < 0) == STUCK_SIGN)                                        \
            OCLET_SWAP_IN_(SPACE, T, SIGNED, ATOMIC, oclet_##OP##_##T##_(held, value))                                 \
        return held;                                                                                                   \
    }

#ifdef OCLET_PTX_
#define OCLET_ADD_(SPACE, T, SIGNED, ATOMIC, INSTRUCTION, REGISTER)                                                    \
    __asm__ volatile(INSTRUCTION " %0, [%1], %2;"                                                                      \
                     : "=" REGISTER(held)                                                                              \
                     : "l"((ulong)(size_t)address), REGISTER(value)                                                    \
                     : "memory");
#else
#define OCLET_ADD_(SPACE, T, SIGNED, ATOMIC, INSTRUCTION, REGISTER)                                                    \
    OCLET_SWAP_IN_(SPACE, T, SIGNED, ATOMIC, held + value)
#endif

#define OCLET_DEFINE_ATOMICS_(SUFFIX, SPACE, T, SIGNED, ATOMIC, INSTRUCTION, REGISTER)                                 \
    OCLET_INLINE_ T oclet_atomic_add_##SUFFIX(volatile SPACE T *address, T value) {                                    \
        T held = 0;                                                                                                    \
        OCLET_ADD_(SPACE, T, SIGNED, ATOMIC, INSTRUCTION, REGISTER)                                                    \
        return held;                                                                                                   \
    }                                                                                                                  \
    OCLET_DEFINE_EXTREME_(oclet_atomic_min_##SUFFIX, SPACE, T, SIGNED, ATOMIC, min, max, true)                         \
    OCLET_DEFINE_EXTREME_(oclet_atomic_max_##SUFFIX, SPACE, T, SIGNED, ATOMIC, max, min, false)

OCLET_DEFINE_ORDER_(float, int, INT_MAX, OCLET_FLOAT_INFINITY_)
OCLET_DEFINE_ATOMICS_(float, global, float, int, atomic, "atom.global.add.f32", "f")
OCLET_DEFINE_ATOMICS_(local_float, local, float, int, atomic, "atom.shared.add.f32", "f")

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
OCLET_DEFINE_ORDER_(double, long, LONG_MAX, OCLET_DOUBLE_INFINITY_)

#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define OCLET_HAS_DOUBLE_ATOMICS 1
OCLET_DEFINE_ATOMICS_(double, global, double, long, atom, "atom.global.add.f64", "d")
OCLET_DEFINE_ATOMICS_(local_double, local, double, long, atom, "atom.shared.add.f64", "d")
#endif
#endif

#endif
