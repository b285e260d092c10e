/* The twins of ptx.cl, with which any device runs the same tiles and indices. Each finds its operands where the PTX
 * manual says that the instruction does, from the addresses that the lanes would give it. */

// They are for tests, where the time goes in compiling.
#undef UNROLL
#define UNROLL KEEP_LOOP

/* Starts to copy `count` elements, and to zero the rest of `width`, which makes 4, 8 or 16 bytes. */
INLINE void copy_run(local element *to, global const element *from, uint width, uint count) {
    for (uint i = 0; i < width; i++)
        to[i] = i < count ? from[i] : 0;
}

/* Makes one batch of this item's copies so far. */
INLINE void end_copies(void) {
}

/* Waits for all but its latest PENDING_COPIES batches. */
INLINE void await_copies(void) {
}

#if USES_WGMMA

/* The element that a descriptor names, at a panel whose address is taken to be 0. */
INLINE float described_element(slab self, uint index, uint term) {
    ulong descriptor = describe(self, 0);
    uint start = descriptor % (1 << 14) * 16, leading = (descriptor >> 16) % (1 << 14) * 16,
         stride = (descriptor >> 32) % (1 << 14) * 16;
    uint at =
        start + (self.of.along_terms ? index / 8 * stride + index % 8 * 128 + term * 2
                                     : index / 64 * leading + index % 64 * 2 + term / 8 * stride + term % 8 * 128);
    return vload_half(0, (local const half *)(self.of.bytes + (at ^ (at >> 7) % 8 << 4)));
}

INLINE void begin_bands(void) {
}

/* Four warps start to add to a band of 64 rows and all the tile's columns, from a step of terms. */
INLINE void multiply_band(total sums[BLOCKS_ACROSS][LANE_SUMS], slab a, slab b) {
    EACH(i, BLOCKS_ACROSS * LANE_SUMS) {
        uint row = warp_id() % 4 * BLOCK + sum_row(i % LANE_SUMS),
             column = i / LANE_SUMS * BLOCK + sum_column(i % LANE_SUMS);
        EACH(term, STEP_TERMS) {
            sums[i / LANE_SUMS][i % LANE_SUMS] += described_element(a, row, term) * described_element(b, column, term);
        }
    }
}

/* Waits for the bands from before the latest begin_bands. */
INLINE void end_bands(void) {
}

/* Waits for them all. */
INLINE void await_bands(total sums[BLOCKS_ACROSS][LANE_SUMS]) {
}

#else

/* The lanes' registers together hold a slab. Here each lane keeps its place, and reads for itself what any lane would.
 */
typedef slab fragment;

INLINE fragment load_fragment(slab from) {
    return from;
}

INLINE total fragment_element(fragment self, uint index, uint term) {
#if HALVES
    uint square = self.of.is_of_b ? term / 8 + index / 8 * 2 : index / 8 + term / 8 * 2;
    uint line = (self.of.along_terms ? index : term) % 8, at = (self.of.along_terms ? term : index) % 8;
    return vload_half(at, (local const half *)square_line(self, square * 8 + line));
#else
    return lane_element(self, index % 8 * 4 + term, index / 8);
#endif
}

/* A warp adds a step of terms to a block. */
INLINE void multiply_block(total sums[LANE_SUMS], fragment a, fragment b) {
    EACH(i, LANE_SUMS) {
        EACH(term, STEP_TERMS) {
            sums[i] += fragment_element(a, sum_row(i), term) * fragment_element(b, sum_column(i), term);
        }
    }
}

#endif
