/* The instructions of multiply.cl, in NVIDIA's PTX. plain.cl has their twins, which say what each one does. */

#define QUOTE_(text) #text
#define QUOTE(text) QUOTE_(text)

INLINE uint local_address(local const void *at) {
    return (uint)(ulong)at;
}

INLINE void copy_run(local element *to, global const element *from, uint width, uint count) {
    if (width > 1)
        __asm__ volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(local_address(to)), "l"(from),
                         "r"(count * ELEMENT_BYTES));
    else if (ELEMENT_BYTES == 8)
        __asm__ volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(local_address(to)), "l"(from),
                         "r"(count * ELEMENT_BYTES));
    else
        __asm__ volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(local_address(to)), "l"(from),
                         "r"(count * ELEMENT_BYTES));
}

INLINE void end_copies(void) {
    __asm__ volatile("cp.async.commit_group;" ::: "memory");
}

INLINE void await_copies(void) {
    __asm__ volatile("cp.async.wait_group " QUOTE(PENDING_COPIES) ";" ::: "memory");
#if USES_WGMMA // which reads local memory by another route than stores and copies take
    __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
}

#define FOUR(constraint, sums)                                                                                         \
    constraint((sums)[0]), constraint((sums)[1]), constraint((sums)[2]), constraint((sums)[3])

#if USES_WGMMA

#define FIRST_32                                                                                                       \
    "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23, "   \
    "%24, %25, %26, %27, %28, %29, %30, %31"
#define FIRST_64                                                                                                       \
    FIRST_32 ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, "       \
             "%51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define FIRST_128                                                                                                      \
    FIRST_64 ", %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, "       \
             "%83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, "       \
             "%102, %103, %104, %105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, %117, "        \
             "%118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
#define OF_1(sums, x) FOUR("+f", (sums)[x]), FOUR("+f", (sums)[x] + 4)
#define OF_4(sums, x) OF_1(sums, x), OF_1(sums, x + 1), OF_1(sums, x + 2), OF_1(sums, x + 3)

/* A band's shape and its operands, which are the sums and then two descriptors. */
#if TILE_COLUMNS == 64
#define BAND "m64n64k16.f32.f16.f16 {" FIRST_32 "}, %32, %33"
#define ALL_OF(sums) OF_4(sums, 0)
#elif TILE_COLUMNS == 128
#define BAND "m64n128k16.f32.f16.f16 {" FIRST_64 "}, %64, %65"
#define ALL_OF(sums) OF_4(sums, 0), OF_4(sums, 4)
#else
#define BAND "m64n256k16.f32.f16.f16 {" FIRST_128 "}, %128, %129"
#define ALL_OF(sums) OF_4(sums, 0), OF_4(sums, 4), OF_4(sums, 8), OF_4(sums, 12)
#endif

/* The driver would refuse these, so each is a comment until retarget.c removes its HIDDEN mark. */
INLINE void begin_bands(void) {
    __asm__ volatile(HIDDEN "wgmma.fence.sync.aligned;" ::: "memory");
}

INLINE void multiply_band(total sums[BLOCKS_ACROSS][LANE_SUMS], slab a, slab b) {
    __asm__ volatile(HIDDEN "wgmma.mma_async.sync.aligned." BAND
                            ", 1, 1, 1, " QUOTE(A_ALONG_SIDE) ", " QUOTE(B_ALONG_SIDE) ";"
                     : ALL_OF(sums)
                     : "l"(describe(a, local_address(a.of.bytes))), "l"(describe(b, local_address(b.of.bytes))));
}

INLINE void end_bands(void) {
    __asm__ volatile(HIDDEN "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

/* Its operands keep the compiler from reading a sum before it. */
INLINE void await_bands(total sums[BLOCKS_ACROSS][LANE_SUMS]) {
    __asm__ volatile(HIDDEN "wgmma.wait_group.sync.aligned 0;" : ALL_OF(sums)::"memory");
}

#elif HALVES

typedef struct fragment {
    uint words[4];
} fragment;

#define LDMATRIX(form, words, address)                                                                                 \
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4" form ".shared.b16 {%0, %1, %2, %3}, [%4];"                        \
                     : FOUR("=r", words)                                                                               \
                     : "r"(address)                                                                                    \
                     : "memory")

INLINE fragment load_fragment(slab from) {
    fragment loaded;
    uint address = local_address(square_line(from, lane_id()));
    if (from.of.along_terms)
        LDMATRIX("", loaded.words, address);
    else
        LDMATRIX(".trans", loaded.words, address);
    return loaded;
}

INLINE void multiply_block(total sums[LANE_SUMS], fragment a, fragment b) {
    EACH(x, 2) {
        __asm__ volatile(
            "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
            "{%0, %1, %2, %3};"
            : FOUR("+f", sums + 4 * x)
            : FOUR("r", a.words), "r"(b.words[2 * x]), "r"(b.words[2 * x + 1]));
    }
}

#else

typedef struct fragment {
    double values[2];
} fragment;

INLINE fragment load_fragment(slab from) {
    return (fragment){{lane_element(from, lane_id(), 0), lane_element(from, lane_id(), 1)}};
}

INLINE void multiply_block(total sums[LANE_SUMS], fragment a, fragment b) {
    EACH(x, 2) {
        __asm__ volatile(
            "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
            : FOUR("+d", sums + 4 * x)
            : "d"(a.values[0]), "d"(a.values[1]), "d"(b.values[x]));
    }
}

#endif
