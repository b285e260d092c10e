/* How a checked kernel ends. It needs checks.cl and memory/fault.cl. */

/* `numbering` has the strides of the range's second and third dimensions, and the number that its offset would get. */
OCLET_CHECK_INLINE void _oclet_report(OCLET_OWN const _oclet_state *state, __global uint *log, ulong4 numbering) {
    if (state->is_faultless)
        return;
    ulong item = get_global_id(0) + get_global_id(1) * numbering.x + get_global_id(2) * numbering.y - numbering.z;
    bad_index bad = {item, 0, state->offset, state->id, state->site};
    fault_note_index(log, bad);
}
