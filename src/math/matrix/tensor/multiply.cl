/* A tile on tensor cores. Local memory is a ring of STAGES pairs of panels: while the warps multiply one pair, later
 * ones are on their way from global memory. */

#define A_BYTES (TILE_ROWS * TILE_TERMS * ELEMENT_BYTES)
#define STAGE_BYTES (A_BYTES + TILE_COLUMNS * TILE_TERMS * ELEMENT_BYTES)
#define AHEAD (PENDING_COPIES + 1)

INLINE panel panel_of_a(local uchar *ring, uint stage) {
    return (panel){ring + stage * STAGE_BYTES, TILE_ROWS, !A_ALONG_SIDE, false};
}

INLINE panel panel_of_b(local uchar *ring, uint stage) {
    return (panel){ring + stage * STAGE_BYTES + A_BYTES, TILE_COLUMNS, !B_ALONG_SIDE, true};
}

INLINE uint stage_after(uint stage) {
    return stage + 1 < STAGES ? stage + 1 : 0;
}

/* What is still to be copied, and the stage that is to take it. */
typedef struct supply {
    feed a, b;
    ulong terms;
    uint stage;
} supply;

/* Past the last term it makes an empty batch of copies, so that await_copies can count them. */
INLINE void fill_stage(local uchar *ring, supply *rest) {
    uint terms = (uint)min(rest->terms, (ulong)TILE_TERMS);
    if (terms > 0) {
        feed_panel(&rest->a, panel_of_a(ring, rest->stage), terms);
        feed_panel(&rest->b, panel_of_b(ring, rest->stage), terms);
    }
    end_copies();
    rest->terms -= terms;
    rest->stage = stage_after(rest->stage);
}

typedef total warp_sums[BLOCKS_DOWN][BLOCKS_ACROSS][LANE_SUMS];

INLINE uint warp_top(void) {
    return warp_id() / WARPS_ACROSS * BLOCKS_DOWN * BLOCK;
}

INLINE uint warp_left(void) {
    return warp_id() % WARPS_ACROSS * BLOCKS_ACROSS * BLOCK;
}

#if USES_WGMMA
INLINE void multiply_panels(warp_sums sums, panel a, panel b) {
    begin_bands();
    EACH(step, TILE_TERMS / STEP_TERMS) {
        multiply_band(sums[0], (slab){a, warp_id() / 4 * 4 * BLOCK, step * STEP_TERMS},
                      (slab){b, 0, step * STEP_TERMS});
    }
    end_bands();
}
#else
INLINE void multiply_panels(warp_sums sums, panel a, panel b) {
    EACH(step, TILE_TERMS / STEP_TERMS) {
        fragment across[BLOCKS_ACROSS];
        EACH(x, BLOCKS_ACROSS) {
            across[x] = load_fragment((slab){b, warp_left() + x * BLOCK, step * STEP_TERMS});
        }
        EACH(y, BLOCKS_DOWN) {
            const fragment down = load_fragment((slab){a, warp_top() + y * BLOCK, step * STEP_TERMS});
            EACH(x, BLOCKS_ACROSS) {
                multiply_block(sums[y][x], down, across[x]);
            }
        }
    }
}
#endif

/* The ring, which is no longer needed, holds a band for each warp. */
INLINE void store_tile(tile own, local uchar *ring, warp_sums sums) {
    local number *band = (local number *)ring + warp_id() * BLOCK * BAND_STRIDE;
    uint columns = max(own.columns, warp_left()) - warp_left();
    barrier(CLK_LOCAL_MEM_FENCE);
    KEEP_LOOP for (uint done = 0; done < BLOCKS_DOWN; done++) {
        fill_band(band, sums[0]);
        // Were the loop to index the sums, they would not stay in registers.
        EACH(i, (BLOCKS_DOWN - 1) * BLOCKS_ACROSS * LANE_SUMS) {
            uint y = i / LANE_SUMS / BLOCKS_ACROSS, x = i / LANE_SUMS % BLOCKS_ACROSS;
            sums[y][x][i % LANE_SUMS] = sums[y + 1][x][i % LANE_SUMS];
        }
        lanes_barrier();
        uint top = warp_top() + done * BLOCK;
        result c = own.c;
        c.first = result_index(c, top, warp_left());
        store_band(c, band, min(max(own.rows, top) - top, (uint)BLOCK), columns);
        lanes_barrier();
    }
}

KERNEL multiply(PRODUCT) {
    // wgmma takes the swizzling from the address.
    local uchar ring[STAGES * STAGE_BYTES] __attribute__((aligned(SWIZZLE_BYTES)));
    DECLARE_TILE(own);
    supply rest = {feed_begin(panel_of_a(ring, 0), own.a, own.rows),
                   feed_begin(panel_of_b(ring, 0), source_transposed(own.b), own.columns), own.terms, 0};
    warp_sums sums = {{{0}}};
    KEEP_LOOP for (uint i = 0; i < AHEAD; i++) fill_stage(ring, &rest);
    uint stage = 0;
    KEEP_LOOP for (ulong done = 0; done < own.terms; done += TILE_TERMS) {
        // Past the barrier this stage has arrived, and every warp has finished with the one that is filled next.
        await_copies();
        barrier(CLK_LOCAL_MEM_FENCE);
        fill_stage(ring, &rest);
        multiply_panels(sums, panel_of_a(ring, stage), panel_of_b(ring, stage));
        stage = stage_after(stage);
    }
#if USES_WGMMA
    await_bands(sums[0]);
#endif
    store_tile(own, ring, sums);
}
