/* How a tile's inputs lie in local memory for the tensor cores, and which part of them each lane names.
 *
 * A panel holds TILE_TERMS terms of `side` rows of a, or columns of b. It has the order of its matrix: each of its
 * lines runs along the terms or along the side. The layout is the one that wgmma calls swizzled, in which mma's loads
 * also meet no bank conflict. */

#if HALVES
typedef float total;
#define STEP_TERMS 16 // that one instruction takes
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double total;
#define STEP_TERMS 4
#endif

#define KEEP_LOOP _Pragma("unroll 1")
#define ELEMENT_BYTES ((uint)sizeof(element))
#define BANK_BYTES 128                 // all the banks of local memory, side by side
#define SWIZZLE_BYTES (8 * BANK_BYTES) // at which distance the swizzling repeats

/* A warp sums blocks of BLOCK x BLOCK results, and each of its lanes holds LANE_SUMS of every block. */
#define BLOCK 16
#define LANE_SUMS 8
#define WARPS_ACROSS (WARPS / ITEMS_DOWN)
#define BLOCKS_DOWN (TILE_ROWS / ITEMS_DOWN / BLOCK)
#define BLOCKS_ACROSS (TILE_COLUMNS / WARPS_ACROSS / BLOCK)

/* Where in its block this lane's sum with that index is. */
INLINE uint sum_row(uint index) {
    return lane_id() / 4 + index / 2 % 2 * 8;
}

INLINE uint sum_column(uint index) {
    return lane_id() % 4 * 2 + index % 2 + index / 4 * 8;
}

typedef struct panel {
    local uchar *bytes;
    uint side;
    bool along_terms, is_of_b;
} panel;

/* The byte of an element, before swizzling. Lines that are longer than the banks are cut into pieces of that length,
 * and the first pieces of all the lines come first. */
INLINE uint piece_length(panel self) {
    return self.along_terms                         ? TILE_TERMS
           : self.side < BANK_BYTES / ELEMENT_BYTES ? self.side
                                                    : BANK_BYTES / ELEMENT_BYTES;
}

INLINE uint plain_offset(panel self, uint line, uint at) {
    uint length = piece_length(self);
    return ((at / length * TILE_TERMS + line) * length + at % length) * ELEMENT_BYTES;
}

/* Swizzling permutes the units of each line differently. A unit is as much of a line as is read at once. */
INLINE local element *line_element(panel self, uint line, uint at) {
    uint unit = HALVES || (ELEMENT_BYTES == sizeof(float) && self.along_terms) ? 16 : 32;
    uint offset = plain_offset(self, line, at), units = piece_length(self) * ELEMENT_BYTES / unit;
    return (local element *)(self.bytes + (offset ^ offset / BANK_BYTES % units * unit));
}

INLINE local element *panel_element(panel self, uint index, uint term) {
    return self.along_terms ? line_element(self, index, term) : line_element(self, term, index);
}

/* BLOCK x STEP_TERMS elements of a panel, from these. */
typedef struct slab {
    panel of;
    uint index, term;
} slab;

/* For halves, ldmatrix reads a slab as four squares of 8 x 8, and each lane names one line of one square. The squares
 * are in the order in which mma takes its registers: those of a go down the rows first, and those of b along the terms.
 */
INLINE local element *square_line(slab self, uint lane) {
    uint first = lane / 8 % 2 * 8, second = lane / 16 * 8, line = lane % 8;
    uint index = self.index + (self.of.is_of_b ? second : first), term = self.term + (self.of.is_of_b ? first : second);
    return self.of.along_terms ? line_element(self.of, index + line, term) : line_element(self.of, term + line, index);
}

/* For wider numbers, each lane reads one element from each half of a slab. */
INLINE element lane_element(slab self, uint lane, uint half_index) {
    return *panel_element(self.of, self.index + half_index * 8 + lane / 4, self.term + lane % 4);
}

/* wgmma's descriptor of a panel from a slab on, given the panel's address. Its fields count 16 bytes: the start, the
 * distance between a line's pieces, and that between every eighth line. The highest field asks for swizzling. */
INLINE ulong describe(slab self, uint address) {
    uint start = self.of.along_terms ? plain_offset(self.of, self.index, self.term)
                                     : plain_offset(self.of, self.term, self.index);
    ulong next_piece = self.of.along_terms ? 1 : TILE_TERMS * BANK_BYTES / 16, next_lines = 8 * BANK_BYTES / 16;
    return (address + start) % (1 << 18) / 16 | next_piece << 16 | next_lines << 32 | 1ul << 62;
}
