/* The layer under the library's kernels. source_add_lanes (recipe.h) defines its settings, and adds
 * bundled/exchange.cl, which it shares with users' kernels.
 *
 * A group of GROUP items is WARPS warps of LANES lanes. The lanes of a warp can read each other's values, through PTX,
 * through sub-groups or through local memory. Except on PATH_NVIDIA, where a whole warp is enough, every item of the
 * group must reach each lanes_* call together, as for a barrier. Use item_id(), never get_local_id(). */

#define WARPS (GROUP / LANES)
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

/* The constant end of a loop that passes structs. Every range has one dimension, but a compiler does not know that, and
 * so cannot unroll the loop. */
#if KEEPS_LOOPS
#define LOOP_END(end) ((end)*get_work_dim())
#else
#define LOOP_END(end) (end)
#endif

#ifdef OCLET_FEW_REGISTERS
#define KERNEL kernel void
#elif REQUIRE_LANES
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1), intel_reqd_sub_group_size(LANES))) void
#else
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#endif

/* A kernel that uses lanes starts with this, and passes `exchange` to each call. */
#define DECLARE_EXCHANGE local uint exchange[PATH_NVIDIA ? 1 : GROUP]

#if PATH_SUB_GROUPS
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#ifdef cl_intel_subgroups
#define SHUFFLE intel_sub_group_shuffle
#else
#define SHUFFLE sub_group_shuffle
#endif

/* Unless it is required, the compiler picks the size of sub-groups. One that is not made of whole warps is no use. */
INLINE bool has_sub_groups(void) {
    return REQUIRE_LANES || get_max_sub_group_size() % LANES == 0;
}

INLINE uint item_id(void) {
    return get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
}

/* Where this warp starts in its sub-group. */
INLINE uint warp_start(void) {
    return get_sub_group_local_id() & -LANES;
}
#else
INLINE uint item_id(void) {
    return (uint)get_local_id(0);
}
#endif

INLINE uint lane_id(void) {
    return item_id() % LANES;
}

INLINE uint warp_id(void) {
    return item_id() / LANES;
}

/* The number of the lowest bit that is set, or 32. OpenCL 1.2 has no ctz. */
INLINE uint lowest_bit(uint bits) {
    return popcount((bits - 1) & ~bits);
}

/* A bit for each lane before this one. */
INLINE uint earlier_lanes(void) {
    return (1u << lane_id()) - 1;
}

#if PATH_NVIDIA

/* The `value` of that lane, which is taken modulo LANES. */
INLINE uint lanes_read(local uint *exchange, uint value, uint lane) {
    OCLET_PTX_READ_(value, lane);
    return value;
}

/* A bit for each lane whose `vote` is true. */
INLINE uint lanes_ballot(local uint *exchange, bool vote) {
    uint votes;
    OCLET_PTX_BALLOT_(votes, vote);
    return votes;
}

/* Orders the warp's accesses to local memory. */
INLINE void lanes_barrier(void) {
    __asm__ volatile("bar.warp.sync -1;" ::: "memory");
}

#elif LANES == 1

INLINE uint lanes_read(local uint *exchange, uint value, uint lane) {
    return value;
}

INLINE uint lanes_ballot(local uint *exchange, bool vote) {
    return vote;
}

INLINE void lanes_barrier(void) {
}

#else

INLINE uint lanes_read(local uint *exchange, uint value, uint lane) {
#if PATH_SUB_GROUPS
    if (has_sub_groups())
        return SHUFFLE(value, warp_start() + lane % LANES);
#endif
    OCLET_LOCAL_READ_(value, exchange, true, item_id(), warp_id() * LANES + lane % LANES);
    return value;
}

INLINE uint lanes_ballot(local uint *exchange, bool vote) {
    uint votes = (uint)vote << lane_id();
#if PATH_SUB_GROUPS
    if (has_sub_groups()) {
        if (REQUIRE_LANES || get_max_sub_group_size() == LANES)
            return sub_group_reduce_add(votes);
        for (uint distance = 1; distance < LANES; distance *= 2)
            votes |= SHUFFLE(votes, get_sub_group_local_id() ^ distance);
        return votes;
    }
#endif
    OCLET_LOCAL_BALLOT_(votes, exchange, true, item_id(), warp_id() * LANES, LANES);
    return votes;
}

INLINE void lanes_barrier(void) {
#if PATH_SUB_GROUPS
    if (has_sub_groups()) {
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        return;
    }
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
}

#endif

/* A barrier, even for one item, would keep a CPU's compiler from optimising the loop around it. */
INLINE void group_barrier(void) {
#if GROUP > 1
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

/* The sum of `value` over the lanes up to and including this one. */
INLINE uint lanes_running_sum(local uint *exchange, uint value) {
    for (uint distance = 1; distance < LANES; distance *= 2) {
        uint earlier = lanes_read(exchange, value, lane_id() - distance);
        value += lane_id() >= distance ? earlier : 0;
    }
    return value;
}
