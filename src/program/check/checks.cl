/* What a checked program starts with. oclet-gen writes calls of these functions round the program's accesses.
 *
 * Each pointer has an origin beside it: the argument or variable that it came from. Origins are passed by address, as
 * the argument that makes a pointer may also be what sets its origin. Once all is inlined they are plain values, and
 * mostly constants. A work-item keeps its first fault to itself until it ends (report.cl), so a check has no effect on
 * memory, and does not stand between one load and the next.
 *
 * Names start with an underscore, as the library's own kernels put oclet_ before every one of theirs. */

#if __OPENCL_C_VERSION__ >= 120
#define OCLET_STATIC static
#else
#define OCLET_STATIC
#endif
#define OCLET_CHECK_INLINE OCLET_STATIC inline __attribute__((always_inline, unused))
#define OCLET_OWN __private

/* Without a generic address space, these words say nothing. But NVIDIA's compiler takes a plain pointer for a generic
 * one even then, and would not pass it where the checks had spelt out its space. */
#if !OCLET_HAS_GENERIC
#undef private
#undef __private
#define private
#define __private
#endif

/* Where there is a generic address space, a pointer must give the same number before and after it enters that. */
#if OCLET_HAS_GENERIC
#define OCLET_ADDRESS(pointer) ((size_t)(const volatile void *)(pointer))
#else
#define OCLET_ADDRESS(pointer) ((size_t)(pointer))
#endif
#define _oclet_address_global OCLET_ADDRESS
#define _oclet_address_local OCLET_ADDRESS
#define _oclet_address_private OCLET_ADDRESS
#define _oclet_address_generic OCLET_ADDRESS
#define _oclet_address_constant(pointer) ((size_t)(pointer))

enum { _oclet_space_global, _oclet_space_local, _oclet_space_constant, _oclet_space_private, _oclet_space_generic };

typedef struct {
    size_t base, bytes, writable_bytes;
    size_t lead; /* how far after `base` the thing that `id` names begins */
    uint id;
} _oclet_origin;

typedef struct {
    _oclet_origin origin;
    uint space;
    size_t least_kept, most_kept; /* of the pointers from it that this work-item has put in its own memory */
} _oclet_region;

typedef struct {
    bool is_faultless;
    bool has_barrier; /* the kernel, or its compiler may give it one */
    uint site, id;    /* of the first fault */
    long offset;
    uint late_turns; /* that loops have taken since then */

    /* Where bad accesses go instead. */
    __global void *global_sink;
    __local void *local_sink;
    __constant void *constant_sink;
    OCLET_OWN void *private_sink;

    /* If the kernel looks pointers up: its arguments, its local variables, and any others that it has kept one to. */
    OCLET_OWN _oclet_region *regions;
    uint region_count;
    bool has_regions;
} _oclet_state;

OCLET_CHECK_INLINE void _oclet_span(OCLET_OWN _oclet_origin *origin, size_t base, size_t bytes, uint id) {
    origin->base = base;
    origin->bytes = origin->writable_bytes = bytes;
    origin->lead = 0;
    origin->id = id;
}

OCLET_CHECK_INLINE __constant void *_oclet_string(const __constant void *string, OCLET_OWN _oclet_origin *to,
                                                  size_t bytes, uint id) {
    _oclet_span(to, _oclet_address_constant(string), bytes, id);
    return (__constant void *)string;
}

OCLET_CHECK_INLINE void _oclet_argument(OCLET_OWN _oclet_origin *origin, size_t base, ulong bound, uint id) {
    _oclet_span(origin, base, (size_t)(bound & ~OCLET_BOUND_IS_READ_ONLY), id);
    origin->writable_bytes = bound & OCLET_BOUND_IS_READ_ONLY ? 0 : origin->bytes;
}

OCLET_CHECK_INLINE void _oclet_enter(OCLET_OWN _oclet_state *state, uint space, size_t base, ulong bound, uint id) {
    OCLET_OWN _oclet_region *region = &state->regions[state->region_count++];
    _oclet_argument(&region->origin, base, bound, id);
    region->space = space;
    region->least_kept = ~(size_t)0;
    region->most_kept = 0;
}

/* After a fault, a loop may wait for a value that never comes. It is not left at once, as it may be a sound one, which
 * works out how many barriers the whole group is to pass. */
OCLET_CHECK_INLINE bool _oclet_goes_on(OCLET_OWN _oclet_state *state) {
    state->late_turns += !state->is_faultless & (state->late_turns < 1024);
    return state->late_turns < 1024;
}

/* After a barrier that is under a condition, PoCL miscompiles branches that meet where the other path joins them. So
 * the checks of a kernel with barriers add no branches, and the paths to its report meet at one more barrier. */
#if OCLET_IS_CPU
#define OCLET_LAST_BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#else
#define OCLET_LAST_BARRIER
#endif

/* The vectoriser of Intel's CPU runtime may crash on a private variable whose address has become a number. */
#ifdef cl_intel_vec_len_hint
#define OCLET_UNVECTORISED __attribute__((intel_vec_len_hint(1)))
#else
#define OCLET_UNVECTORISED
#endif

/* A CPU passes a branch that it has predicted for nothing. A GPU needs straight code to keep many loads in flight. */
OCLET_CHECK_INLINE bool _oclet_require(OCLET_OWN _oclet_state *state, bool holds, uint site, uint id, long offset) {
#if OCLET_IS_CPU
    if (!state->has_barrier && __builtin_expect(holds, true))
        return true;
#endif
    /* Noting every access until one has failed takes fewer instructions than noting only that one. */
    state->site = state->is_faultless ? site : state->site;
    state->id = state->is_faultless ? id : state->id;
    state->offset = state->is_faultless ? offset : state->offset;
    state->is_faultless &= holds;
    return holds;
}

OCLET_CHECK_INLINE bool _oclet_fits(OCLET_OWN _oclet_state *state, OCLET_OWN const _oclet_origin *origin,
                                    size_t address, size_t bytes, bool writes, uint site) {
    size_t offset = address - origin->base, room = writes ? origin->writable_bytes : origin->bytes;
    size_t limit = room < bytes ? 0 : room - bytes + 1;
    return _oclet_require(state, offset < limit, site, origin->id, (ptrdiff_t)(offset - origin->lead));
}

/* For an asynchronous copy. Checks the first element and the last. */
OCLET_CHECK_INLINE bool _oclet_run_fits(OCLET_OWN _oclet_state *state, OCLET_OWN const _oclet_origin *origin,
                                        size_t address, size_t count, size_t stride, size_t bytes, bool writes,
                                        uint site) {
    size_t most = ~(size_t)0 / 4 / bytes;
    size_t last = stride != 0 && count - 1 > most / stride ? most : (count - 1) * stride;
    return count == 0 || (_oclet_fits(state, origin, address, bytes, writes, site) &&
                          _oclet_fits(state, origin, address + last * bytes, bytes, writes, site));
}

OCLET_CHECK_INLINE int _oclet_subscript(OCLET_OWN _oclet_state *state, long index, uint lanes, uint site, uint id) {
    return _oclet_require(state, (ulong)index < lanes, site, id, index) ? (int)index : 0;
}

/* An image has an origin too, whose `base` holds its kind of pixel, and whose other numbers bound its coordinates.
 * Those come from the host, as PoCL lacks get_image_width for some images. */
OCLET_CHECK_INLINE void _oclet_image(OCLET_OWN _oclet_origin *image, uint4 bounds, uint id) {
    const _oclet_origin given = {bounds.w, bounds.x, bounds.y, bounds.z, id};
    *image = given;
}

OCLET_CHECK_INLINE bool _oclet_within(OCLET_OWN _oclet_state *state, OCLET_OWN const _oclet_origin *image,
                                      int coordinate, uint axis, uint site) {
    size_t size = axis == 0 ? image->bytes : axis == 1 ? image->writable_bytes : image->lead;
    return _oclet_require(state, (uint)coordinate < (uint)size, site, image->id, coordinate);
}

OCLET_CHECK_INLINE bool _oclet_holds(OCLET_OWN _oclet_state *state, OCLET_OWN const _oclet_origin *image, uint kind,
                                     uint site) {
    return _oclet_require(state, (image->base == kind) | (image->base == 0), site, image->id, 0);
}

OCLET_CHECK_INLINE bool _oclet_may_lie_in(OCLET_OWN const _oclet_region *region, uint space) {
    bool is_either_generic = space == _oclet_space_generic || region->space == _oclet_space_generic;
    return is_either_generic ? space != _oclet_space_constant && region->space != _oclet_space_constant
                             : space == region->space;
}

OCLET_CHECK_INLINE bool _oclet_has_kept(OCLET_OWN const _oclet_region *region, uint space, size_t address) {
    return _oclet_may_lie_in(region, space) && region->least_kept <= address && address <= region->most_kept;
}

/* Inlined at every use, the next two would take minutes to compile. They are not static, so that the address of a local
 * array cannot be moved into them, where PoCL would not relocate it.
 *
 * A pointer in a struct or an array has no origin beside it, so its region notes the address. An origin that was looked
 * up may span several regions. Returns their new count. */
__attribute__((noinline)) uint _oclet_note_kept(OCLET_OWN _oclet_region *regions, uint count, uint space,
                                                size_t address, size_t base, size_t bytes, uint id) {
    uint own = count;
    bool is_noted = false;
    for (uint i = 0; i < count; i++) {
        OCLET_OWN _oclet_region *each = &regions[i];
        own = each->origin.id == id ? i : own;
        if (!_oclet_may_lie_in(each, space) || each->origin.base < base ||
            each->origin.base + each->origin.bytes > base + bytes)
            continue;
        each->least_kept = address < each->least_kept ? address : each->least_kept;
        each->most_kept = address > each->most_kept ? address : each->most_kept;
        is_noted |= own == i;
    }
    if (is_noted)
        return count;
    /* The variable is new, or its function has been called again, at another depth. */
    _oclet_span(&regions[own].origin, base, bytes, id);
    regions[own].space = space;
    regions[own].least_kept = regions[own].most_kept = address;
    return count + (own == count);
}

/* A pointer that `was_kept` gets all the regions that have noted its address. Any other has only the address to go by.
 * It may be the end of one region and the start of the next, so it gets all that it touches. One that is in none gets
 * the nearest, unless it could point to a variable that is not among the regions. */
__attribute__((noinline, pure)) _oclet_origin _oclet_look_up(OCLET_OWN const _oclet_region *regions, uint count,
                                                             uint space, size_t address, bool was_kept,
                                                             bool may_be_elsewhere) {
    bool is_noted = false;
    for (uint i = 0; was_kept && i < count; i++)
        is_noted |= _oclet_has_kept(&regions[i], space, address);
    _oclet_origin found = {0};
    size_t least = ~(size_t)0, first = ~(size_t)0, end = 0, writable_end = 0;
    for (uint i = 0; i < count; i++) {
        _oclet_origin each = regions[i].origin;
        size_t offset = address - each.base, each_end = each.base + each.bytes;
        size_t distance = offset < each.bytes   ? 0
                          : address < each.base ? each.base - address + 1
                                                : address - each_end + 1;
        /* A GPU's local memory may start at address 0. */
        if (is_noted ? !_oclet_has_kept(&regions[i], space, address)
                     : !_oclet_may_lie_in(&regions[i], space) || (address == 0 && distance > 0))
            continue;
        if (distance < least)
            found = each, least = distance;
        if (distance > 1 && !is_noted)
            continue;
        first = each.base < first ? each.base : first;
        end = each_end > end ? each_end : end;
        writable_end = each.writable_bytes != 0 && each_end > writable_end ? each_end : writable_end;
    }
    if (!is_noted && may_be_elsewhere && address != 0 && (least > 0 || space == _oclet_space_private)) {
        _oclet_span(&found, 0, ~(size_t)0, 0);
    } else if (is_noted || least <= 1) {
        found.lead = found.base - first;
        found.base = first;
        found.bytes = end - first;
        found.writable_bytes = writable_end != 0 ? writable_end - first : 0;
    }
    return found;
}

/* For each address space: _oclet_at gives the pointer back if the access fits, and otherwise the sink; _oclet_pass
 * copies its origin; _oclet_keep notes that as the pointer is stored, and _oclet_find looks it up. */
#define OCLET_DEFINE_SPACE(name, SPACE, sink, may_be_elsewhere)                                                        \
    OCLET_CHECK_INLINE SPACE void *_oclet_at##name(OCLET_OWN _oclet_state *state, const volatile SPACE void *pointer,  \
                                                   OCLET_OWN const _oclet_origin *origin, size_t bytes, bool writes,   \
                                                   uint site) {                                                        \
        bool fits = _oclet_fits(state, origin, _oclet_address##name(pointer), bytes, writes, site);                    \
        return fits ? (SPACE void *)pointer : (SPACE void *)state->sink;                                               \
    }                                                                                                                  \
    OCLET_CHECK_INLINE SPACE void *_oclet_pass##name(const volatile SPACE void *pointer, OCLET_OWN _oclet_origin *to,  \
                                                     OCLET_OWN const _oclet_origin *from) {                            \
        *to = *from;                                                                                                   \
        return (SPACE void *)pointer;                                                                                  \
    }                                                                                                                  \
    OCLET_CHECK_INLINE SPACE void *_oclet_keep##name(                                                                  \
        OCLET_OWN _oclet_state *state, const volatile SPACE void *pointer, OCLET_OWN const _oclet_origin *from) {      \
        if (state->has_regions && from->id != 0)                                                                       \
            state->region_count = _oclet_note_kept(state->regions, state->region_count, _oclet_space##name,            \
                                                   _oclet_address##name(pointer), from->base, from->bytes, from->id);  \
        return (SPACE void *)pointer;                                                                                  \
    }                                                                                                                  \
    OCLET_CHECK_INLINE SPACE void *_oclet_find##name(OCLET_OWN _oclet_state *state,                                    \
                                                     const volatile SPACE void *pointer, OCLET_OWN _oclet_origin *to,  \
                                                     bool was_kept) {                                                  \
        *to = _oclet_look_up(state->regions, state->region_count, _oclet_space##name, _oclet_address##name(pointer),   \
                             was_kept, may_be_elsewhere);                                                              \
        return (SPACE void *)pointer;                                                                                  \
    }

OCLET_DEFINE_SPACE(_global, __global, global_sink, OCLET_HAS_GLOBAL_VARIABLES)
OCLET_DEFINE_SPACE(_local, __local, local_sink, false)
OCLET_DEFINE_SPACE(_constant, __constant, constant_sink, true)
OCLET_DEFINE_SPACE(_private, __private, private_sink, true)
#if OCLET_HAS_GENERIC
OCLET_DEFINE_SPACE(_generic, , global_sink, true)
#endif
