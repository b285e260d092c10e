/* The parameters of a traversal's kernels, and how an item is made from them.
 *
 * A group holds a tile of items at once. Each warp has a contiguous part of it, in ROWS rows. In a row, each lane has a
 * run of RUN neighbouring items, and moves them PACK at a time. So a lane holds SLOTS items, and a warp's accesses are
 * contiguous.
 *
 * Either tile.cl or strided.cl follows, and gives the same functions. An `index` counts items in the order of the walk
 * (addressing.h), and a `number` in their own. */

#define SLOTS (ROWS * RUN)
#define TILE (GROUP * SLOTS)

/* For a loop whose turns are too few to pay for what a compiler would do to it. */
#define PLAIN_LOOP _Pragma("clang loop unroll(disable) vectorize(disable)")

/* For a loop over whole tiles, each of which is vectors already. With AVX-512, a CPU's compiler would make vectors
 * across the tiles instead, by gathering, which is ten times slower. */
#if PATH_CPU
#define OVER_TILES PLAIN_LOOP
#else
#define OVER_TILES
#endif

/* For a kernel that takes items one by one, and is launched with tiling_plain_groups. */
#define EACH_OF_GROUP(name, end)                                                                                       \
    for (ulong name = (ulong)get_group_id(0) * GROUP * TURNS_EACH + item_id(), turn = 0;                               \
         turn < LOOP_END(TURNS_EACH) && name < (end); turn++, name += GROUP)

/* A CPU keeps strided items, and a long tile of reads from tables, in memory, and its compiler makes vectors of a plain
 * loop over them. */
#if PATH_CPU && (STRIDED || HAS_TABLES && SLOTS > 64)
#define EACH_SLOT(name) for (uint name = 0; name < LOOP_END(SLOTS); name++)
#else
#define EACH_SLOT(name) EACH(name, SLOTS, 1)
#endif

#define CONVERT(type, value) JOIN(convert_, type)(value)
#define SATURATE(type, value) JOIN(JOIN(convert_, type), _sat)(value)

/* Whether a whole number of the type `from` is within the range of the integer type `to`, in every channel. */
#if CHANNELS == 1
#define FITS(from, value, to) (CONVERT(from, SATURATE(to, value)) == (value))
#else
#define FITS(from, value, to) all(CONVERT(from, SATURATE(to, value)) == (value))
#endif

#if STRIDED
#define IF_STRIDED(code) code
#else
#define IF_STRIDED(code)
#endif
/* The values of SEGMENTED, as in segment_kind. */
#define BY_LENGTH 1
#define BY_KEYS 2
#define BY_BITS 3
#if SEGMENTED == BY_LENGTH
#define SEGMENTS WALK
#else
#define SEGMENTS global const uint *
#endif
#if SEGMENTED
#define IF_SEGMENTED(code) code
#else
#define IF_SEGMENTED(code)
#endif

/* A kernel's first parameters are TRAVERSAL_PARAMETERS. It opens them with `tile_source source = TILE_SOURCE`. */
#define BUFFER_PARAMETER(name, type) INPUT(name),
#define VALUE_PARAMETER(name, type) type name,
#define TABLE_PARAMETER(name, layout_type) INPUT(name), layout_type name##_layout,
#define STEPS_PARAMETER(name, type) STEPS name##_steps,
#define TRAVERSAL_PARAMETERS                                                                                           \
    EACH_INPUT(BUFFER_PARAMETER, BUFFER_PARAMETER, VALUE_PARAMETER, TABLE_PARAMETER, IGNORE)                           \
    IF_STRIDED(VALUE_PARAMETER(walk, WALK) EACH_WALKED(STEPS_PARAMETER))                                               \
    IF_SEGMENTED(VALUE_PARAMETER(segments, SEGMENTS)) ulong count

/* Its list ends with EXTRA_PARAMETERS, with no comma before it. FAULTS and ANSWER are null if they are absent.
 * RESULT_OFFSET finds an element of a main output that does not have one for each item. */
#define EXTRA_PARAMETERS RESULTS_PARAMETERS FAULTS_PARAMETER ANSWER_PARAMETER
#if HAS_RESULTS_WALK
#define RESULTS_PARAMETERS , WALK results_walk, STEPS results_steps
#define RESULTS_ARE_LINEAR walk_is_linear(results_steps)
#define RESULT_OFFSET(index)                                                                                           \
    (PATH_CPU && RESULTS_ARE_LINEAR ? (long)(index) : walk_find(results_walk, results_steps, index))
#else
#define RESULTS_PARAMETERS
#define RESULTS_ARE_LINEAR true
#define RESULT_OFFSET(index) (index)
#endif
#if HAS_FAULTS
#define FAULTS_PARAMETER , global uint *faults
#define FAULTS faults
#else
#define FAULTS_PARAMETER
#define FAULTS 0
#endif
#if HAS_ANSWER
#define ANSWER_PARAMETER , global void *answer
#define ANSWER answer
#else
#define ANSWER_PARAMETER
#define ANSWER 0
#endif

#define POINTER_FIELD(name, type) global const name##_stored *name;
#define VALUE_FIELD(name, type) type name;
#define TABLE_FIELDS(name, layout_type) POINTER_FIELD(name, ~) VALUE_FIELD(name##_layout, layout_type)
#define STEPS_FIELD(name, type) STEPS name##_steps;
typedef struct tile_source {
    EACH_INPUT(POINTER_FIELD, VALUE_FIELD, VALUE_FIELD, TABLE_FIELDS, IGNORE)
    IF_STRIDED(WALK walk; EACH_WALKED(STEPS_FIELD))
    IF_SEGMENTED(SEGMENTS segments;)
    ulong count;
    global uint *faults;
    /* If this is set, a bad index into a table only sets it, and the item must be made again without it. The code then
     * has no branch, so the reads of several items overlap. */
    uint *has_missed;
} tile_source;

#define OPEN_ITEMS(name, type) INPUT_AS(name##_stored, name),
#define OPEN_DEVICE_SCALAR(name, type) name##_decode(*INPUT_AS(name##_stored, name)),
#define OPEN_VALUE(name, type) name,
#define OPEN_TABLE(name, type) INPUT_AS(name##_stored, name), name##_layout,
#define OPEN_STEPS(name, type) name##_steps,
#define TILE_SOURCE                                                                                                    \
    {                                                                                                                  \
        EACH_INPUT(OPEN_ITEMS, OPEN_DEVICE_SCALAR, OPEN_VALUE, OPEN_TABLE, IGNORE)                                     \
        IF_STRIDED(OPEN_VALUE(walk, ~) EACH_WALKED(OPEN_STEPS)) IF_SEGMENTED(OPEN_VALUE(segments, ~)) count, FAULTS    \
    }

/* A slot is at lane_start() + slot_offset(slot) in the tile. The second is a constant, and so costs no register. */
INLINE uint lane_start(void) {
    return GROUP == 1 ? 0 : (warp_id() * ROWS * LANES + lane_id()) * RUN;
}

INLINE int slot_offset(uint slot) {
    return LANES == 1 ? slot : slot / RUN * (LANES * RUN) + slot % RUN;
}

/* How many items the tile that starts at `first` has. */
INLINE uint tile_size(ulong count, ulong first) {
    return count - first < TILE ? (uint)(count - first) : TILE;
}

/* The arguments of the user's functions for the item `number`. `from` is a macro that gives a stream's element, and
 * FROM_INDEX one for an index along an axis. */
#define FROM_SOURCE(name, type) source->name,
#define FROM_TABLE(name, type)                                                                                         \
    (name##_type){source->name, {source->name##_layout}, source->faults, number, source->has_missed},
#define ARGUMENTS(from) EACH_INPUT(from, FROM_SOURCE, FROM_SOURCE, FROM_TABLE, FROM_INDEX)(long) number

INLINE ITEM tile_convert(const tile_source *source, OWN value, ulong number, bool counts) {
#if CHECKS_ITEMS
    if (counts && !FITS(OWN, value, ITEM))
        fault_note(source->faults, FAULT_ITEM, number);
#endif
#if STRUCT_ITEMS
    return value;
#else
    return CONVERT(ITEM, value);
#endif
}

#define MAKE_ITEM(from, counts) tile_convert(source, oclet_expression(ARGUMENTS(from)), number, counts)

#if !HAS_PREDICATE
#define EVALUATE(slot, from)                                                                                           \
    counts[slot] = 1;                                                                                                  \
    items[slot] = MAKE_ITEM(from, true)
#elif HAS_TABLES /* The predicate may be what keeps an index in range. */
#define EVALUATE(slot, from)                                                                                           \
    counts[slot] = oclet_predicate(ARGUMENTS(from));                                                                   \
    items[slot] = counts[slot] ? MAKE_ITEM(from, true) : no_item()
#else
#define EVALUATE(slot, from)                                                                                           \
    counts[slot] = oclet_predicate(ARGUMENTS(from));                                                                   \
    items[slot] = MAKE_ITEM(from, counts[slot])
#endif

INLINE ITEM no_item(void) {
    union {
        uchar bytes[sizeof(ITEM)];
        ITEM item;
    } zeros = {{0}};
    return zeros.item;
}

/* Moves a pack of a lane's results to where it belongs, by one instruction. */
#define STORE_PACK(name, address, results)                                                                             \
    name##_pack pack;                                                                                                  \
    EACH(k, PACK, 1) {                                                                                                 \
        pack.items[k] = name##_encode((results)[k]);                                                                   \
    }                                                                                                                  \
    *(global name##_carrier *)(address) = pack.whole
