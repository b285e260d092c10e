/* How the lanes of a warp pass words to each other, in group.cl and in the library's own kernels. Not for direct use.
 *
 * These are macros, so that PTX reaches only a compiler that takes it, and so that a program may hold them twice: the
 * library undefines its own before a preamble. Each leaves its result in its first argument, a uint. */
#ifndef OCLET_EXCHANGE_CL
#define OCLET_EXCHANGE_CL

/* These wait for every lane that exists, so they suit a warp that is not full too. */
#define OCLET_PTX_READ_(value, lane) __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(lane))

#define OCLET_PTX_BALLOT_(votes, vote)                                                                                 \
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"                         \
                     : "=r"(votes)                                                                                     \
                     : "r"((uint)(vote)))

/* The whole group must reach these. Each item that takes part has a slot of its own among the local `words`. */
#define OCLET_LOCAL_EXCHANGE_(value, words, takes_part, slot, reading)                                                 \
    do {                                                                                                               \
        if (takes_part)                                                                                                \
            (words)[slot] = value;                                                                                     \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                  \
        if (takes_part) {                                                                                              \
            reading;                                                                                                   \
        }                                                                                                              \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                  \
    } while (0)

#define OCLET_LOCAL_READ_(value, words, takes_part, slot, from)                                                        \
    OCLET_LOCAL_EXCHANGE_(value, words, takes_part, slot, value = (words)[from])

/* `votes` starts as the lane's own bit. The warp has `lanes` slots, from `first`. */
#define OCLET_LOCAL_BALLOT_(votes, words, takes_part, slot, first, lanes)                                              \
    OCLET_LOCAL_EXCHANGE_(votes, words, takes_part, slot,                                                              \
                          for (uint voter = 0; voter < (lanes); voter++) votes |= (words)[(first) + voter])

#endif
