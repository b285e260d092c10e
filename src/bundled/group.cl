/* Warps and groups for kernels, and the atomics of atomic.cl: #include <oclet/group.cl>
 *
 *     local oclet_group_scratch scratch;
 *     float total = oclet_group_reduce_add_float(scratch, value);
 *
 * A group may have any size and shape. Its items are numbered with the first dimension changing fastest, and each 32 in
 * turn are the lanes of a warp. The last warp may have fewer.
 *
 * Every item of the group must reach each call that takes the scratch, as for a barrier, but no call is a substitute
 * for one. One scratch serves all the calls of a kernel, with nothing needed between them.
 *
 * For T of int, uint, long, ulong, float and double, and OP of add, min and max:
 *
 *     T oclet_warp_shuffle_T(scratch, T value, uint lane)   that lane's value, or its own if there is no such lane
 *     T oclet_group_reduce_OP_T(scratch, T value)           over all the items
 *     T oclet_group_scan_inclusive_OP_T(scratch, T value)   over the items up to this one
 *     T oclet_group_scan_exclusive_OP_T(scratch, T value)   over those before it; for the first, 0 or T's far limit
 *
 * Integers wrap. Floats are added in an order that depends only on the device and the size of the group, and their min
 * and max follow the rules of atomic.cl.
 *
 * Names that end in an underscore are not for direct use. */
#ifndef OCLET_GROUP_CL
#define OCLET_GROUP_CL

#include <oclet/atomic.cl>
#include <oclet/exchange.cl>

#define OCLET_WARP_SIZE 32u

#ifdef OCLET_PTX_
#define OCLET_SLOTS_ 32u /* one for each warp of the largest group */
#else
#define OCLET_SLOTS_ 256u /* one for each item; those of a larger group take turns */
#endif

typedef ulong oclet_group_scratch[OCLET_SLOTS_];

OCLET_INLINE_ uint oclet_group_size(void) {
    return (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2));
}

/* This item's number in its group. */
OCLET_INLINE_ uint oclet_group_item(void) {
    return (uint)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0));
}

OCLET_INLINE_ uint oclet_warp(void) {
    return oclet_group_item() / OCLET_WARP_SIZE;
}

OCLET_INLINE_ uint oclet_lane(void) {
    return oclet_group_item() % OCLET_WARP_SIZE;
}

/* How many lanes this warp has. */
OCLET_INLINE_ uint oclet_warp_lanes(void) {
    return min(oclet_group_size() - oclet_warp() * OCLET_WARP_SIZE, OCLET_WARP_SIZE);
}

/* Each turn is for the items from `first`, as many as there are slots. The compiler must see that there is always a
 * turn: PoCL takes exponential time over barriers that might be skipped. */
#define OCLET_EACH_TURN_(first)                                                                                        \
    for (uint first = 0, more = 1; more; first += OCLET_SLOTS_, more = first < oclet_group_size())

/* They are volatile, as PoCL 7 can read plain local memory again after a barrier, when it may have been rewritten. */
#define OCLET_SLOTS_OF_(T, scratch) ((volatile local T *)(scratch))

/* Through PTX, a lane that does not exist gives any value. Otherwise it must exist. */
OCLET_INLINE_ uint oclet_read_uint_(local ulong *scratch, uint value, uint lane) {
#ifdef OCLET_PTX_
    OCLET_PTX_READ_(value, lane);
#else
    OCLET_EACH_TURN_(first) {
        uint slot = oclet_group_item() - first;
        OCLET_LOCAL_READ_(value, OCLET_SLOTS_OF_(uint, scratch), slot < OCLET_SLOTS_, slot, slot - oclet_lane() + lane);
    }
#endif
    return value;
}

OCLET_INLINE_ ulong oclet_read_ulong_(local ulong *scratch, ulong value, uint lane) {
    uint low = oclet_read_uint_(scratch, (uint)value, lane);
    return (ulong)oclet_read_uint_(scratch, (uint)(value >> 32), lane) << 32 | low;
}

/* A bit for each lane of the warp whose `vote` is true. */
OCLET_INLINE_ uint oclet_warp_ballot(local ulong *scratch, bool vote) {
    uint votes = (uint)vote << oclet_lane();
#ifdef OCLET_PTX_
    OCLET_PTX_BALLOT_(votes, vote);
#else
    OCLET_EACH_TURN_(first) {
        uint slot = oclet_group_item() - first;
        OCLET_LOCAL_BALLOT_(votes, OCLET_SLOTS_OF_(uint, scratch), slot < OCLET_SLOTS_, slot, slot - oclet_lane(),
                            oclet_warp_lanes());
    }
#endif
    return votes;
}

OCLET_INLINE_ bool oclet_warp_any(local ulong *scratch, bool vote) {
    return oclet_warp_ballot(scratch, vote) != 0;
}

OCLET_INLINE_ bool oclet_warp_all(local ulong *scratch, bool vote) {
    return oclet_warp_ballot(scratch, !vote) == 0;
}

/* The items whose values an item is given, combined. */
enum { OCLET_EARLIER_ITEMS_, OCLET_ITEMS_SO_FAR_, OCLET_ALL_ITEMS_ };

/* These are the body of a function of `scratch`, `value` and `which`. Each warp scans its own values, and then each
 * item combines the warps that it wants, in order. EMPTY is never combined: it would hide a -0 or a NaN. */
#ifdef OCLET_PTX_
#define OCLET_COMBINE_ITEMS_(T, BITS, COMBINE, EMPTY)                                                                  \
    local T *totals = (local T *)scratch;                                                                              \
    uint lane = oclet_lane(), warp = oclet_warp();                                                                     \
    _Pragma("unroll") for (uint distance = 1; distance < OCLET_WARP_SIZE; distance *= 2) {                             \
        T earlier = as_##T(oclet_read_##BITS##_(scratch, as_##BITS(value), lane - distance));                          \
        value = lane >= distance ? COMBINE(earlier, value) : value;                                                    \
    }                                                                                                                  \
    if (lane == oclet_warp_lanes() - 1)                                                                                \
        totals[warp] = value;                                                                                          \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                                      \
    uint warps = which == OCLET_ALL_ITEMS_ ? (oclet_group_size() - 1) / OCLET_WARP_SIZE + 1 : warp;                    \
    T result = warps > 0 ? totals[0] : EMPTY;                                                                          \
    for (uint i = 1; i < warps; i++)                                                                                   \
        result = COMBINE(result, totals[i]);                                                                           \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                                      \
    if (which == OCLET_EARLIER_ITEMS_)                                                                                 \
        value = as_##T(oclet_read_##BITS##_(scratch, as_##BITS(value), lane - 1));                                     \
    if (which == OCLET_ITEMS_SO_FAR_ || (which == OCLET_EARLIER_ITEMS_ && lane > 0))                                   \
        result = warps > 0 ? COMBINE(result, value) : value;                                                           \
    return result;
#else
/* One item scans for its whole warp, as a shuffle would cost two barriers at each step. */
#define OCLET_COMBINE_ITEMS_(T, BITS, COMBINE, EMPTY)                                                                  \
    volatile local T *slots = OCLET_SLOTS_OF_(T, scratch);                                                             \
    uint wanted =                                                                                                      \
        which == OCLET_ALL_ITEMS_ ? oclet_group_size() : oclet_group_item() + (which == OCLET_ITEMS_SO_FAR_);          \
    T result = EMPTY;                                                                                                  \
    OCLET_EACH_TURN_(first) {                                                                                          \
        uint slot = oclet_group_item() - first;                                                                        \
        if (slot < OCLET_SLOTS_)                                                                                       \
            slots[slot] = value;                                                                                       \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                  \
        if (slot < OCLET_SLOTS_ && oclet_lane() == 0) {                                                                \
            T so_far = value;                                                                                          \
            for (uint i = slot + 1, end = slot + oclet_warp_lanes(); i < end; i++)                                     \
                slots[i] = so_far = COMBINE(so_far, slots[i]);                                                         \
        }                                                                                                              \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                  \
        for (uint start = first, end = min(wanted, first + OCLET_SLOTS_); start < end; start += OCLET_WARP_SIZE) {     \
            T part = slots[min(start + OCLET_WARP_SIZE, end) - 1 - first];                                             \
            result = start > 0 ? COMBINE(result, part) : part;                                                         \
        }                                                                                                              \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                  \
    }                                                                                                                  \
    return result;
#endif

#define OCLET_DEFINE_OPERATOR_(NAME, T, BITS, EMPTY)                                                                   \
    OCLET_INLINE_ T oclet_items_##NAME##_(local ulong *scratch, T value, int which){OCLET_COMBINE_ITEMS_(              \
        T, BITS, oclet_##NAME##_, EMPTY)} OCLET_INLINE_ T oclet_group_reduce_##NAME(local ulong *scratch, T value) {   \
        return oclet_items_##NAME##_(scratch, value, OCLET_ALL_ITEMS_);                                                \
    }                                                                                                                  \
    OCLET_INLINE_ T oclet_group_scan_inclusive_##NAME(local ulong *scratch, T value) {                                 \
        return oclet_items_##NAME##_(scratch, value, OCLET_ITEMS_SO_FAR_);                                             \
    }                                                                                                                  \
    OCLET_INLINE_ T oclet_group_scan_exclusive_##NAME(local ulong *scratch, T value) {                                 \
        return oclet_items_##NAME##_(scratch, value, OCLET_EARLIER_ITEMS_);                                            \
    }

/* BITS is the unsigned type of T's size. Sums are made in the type SUM. */
#define OCLET_DEFINE_TYPE_(T, BITS, SUM, LOWEST, HIGHEST)                                                              \
    OCLET_INLINE_ T oclet_warp_shuffle_##T(local ulong *scratch, T value, uint lane) {                                 \
        lane = lane < oclet_warp_lanes() ? lane : oclet_lane();                                                        \
        return as_##T(oclet_read_##BITS##_(scratch, as_##BITS(value), lane));                                          \
    }                                                                                                                  \
    OCLET_INLINE_ T oclet_add_##T##_(T a, T b) {                                                                       \
        return as_##T(as_##SUM(a) + as_##SUM(b));                                                                      \
    }                                                                                                                  \
    OCLET_DEFINE_OPERATOR_(add_##T, T, BITS, (T)0)                                                                     \
    OCLET_DEFINE_OPERATOR_(min_##T, T, BITS, (T)HIGHEST)                                                               \
    OCLET_DEFINE_OPERATOR_(max_##T, T, BITS, (T)LOWEST)

#define OCLET_DEFINE_INTEGER_(T, BITS, LOWEST, HIGHEST)                                                                \
    OCLET_INLINE_ T oclet_min_##T##_(T a, T b) {                                                                       \
        return min(a, b);                                                                                              \
    }                                                                                                                  \
    OCLET_INLINE_ T oclet_max_##T##_(T a, T b) {                                                                       \
        return max(a, b);                                                                                              \
    }                                                                                                                  \
    OCLET_DEFINE_TYPE_(T, BITS, BITS, LOWEST, HIGHEST)

OCLET_DEFINE_INTEGER_(int, uint, INT_MIN, INT_MAX)
OCLET_DEFINE_INTEGER_(uint, uint, 0, UINT_MAX)
OCLET_DEFINE_INTEGER_(long, ulong, LONG_MIN, LONG_MAX)
OCLET_DEFINE_INTEGER_(ulong, ulong, 0, ULONG_MAX)
OCLET_DEFINE_TYPE_(float, uint, float, as_float(INT_MIN | OCLET_FLOAT_INFINITY_), as_float(OCLET_FLOAT_INFINITY_))
#ifdef cl_khr_fp64
OCLET_DEFINE_TYPE_(double, ulong, double, as_double(LONG_MIN | OCLET_DOUBLE_INFINITY_),
                   as_double(OCLET_DOUBLE_INFINITY_))
#endif

#endif
