/* For products whose elements are used so seldom that tiles would not pay: vectors, and tiny matrices. Each item reads
 * a and b directly, for a slice of the terms of one result. The results of all the matrices and parts make one column,
 * of which a group has `tile_rows`. */

#define TERMS_AT_ONCE 8

/* All the loads come first, so that they overlap. Past `count` they repeat the last term. */
INLINE number add_terms(number sum, source a, source b, uint count) {
    number of_a[TERMS_AT_ONCE], of_b[TERMS_AT_ONCE];
    EACH(term, TERMS_AT_ONCE) {
        of_a[term] = load(a, 0, min(term, count - 1));
        of_b[term] = load(b, min(term, count - 1), 0);
    }
    EACH(term, TERMS_AT_ONCE) {
        sum = term < count ? multiply_add(of_a[term], of_b[term], sum) : sum;
    }
    return sum;
}

/* Of a's first row and b's first column. */
INLINE number sum_terms(source a, source b, ulong count) {
    number sum = 0;
    for (; count >= TERMS_AT_ONCE; count -= TERMS_AT_ONCE) {
        sum = add_terms(sum, a, b, TERMS_AT_ONCE);
        a = source_from(a, 0, TERMS_AT_ONCE);
        b = source_from(b, TERMS_AT_ONCE, 0);
    }
    return count > 0 ? add_terms(sum, a, b, (uint)count) : sum;
}

KERNEL multiply(PRODUCT) {
    local number held[GROUP];
    UNPACK_SIZES;
    ulong batch = sizes.s7;
    // Neighbouring items take neighbouring terms, or else neighbouring results, as the larger input lies.
    bool along_terms = sizes.s6;
    uint results = (uint)tile_rows, slices = GROUP / results;
    uint slice = along_terms ? item_id() % slices : item_id() / results;
    ulong index = get_group_id(0) * results + (along_terms ? item_id() / slices : item_id() % results);
    ulong line = index / n, sheet = line / m, matrix = sheet / parts;
    ulong column = index - line * n, row = line - sheet * m, start = (sheet - matrix * parts) * part_terms;
    bool exists = matrix < batch;

    source a = source_from(SOURCE_OF(a, matrix), row, start + slice);
    source b = source_from(SOURCE_OF(b, matrix), start + slice, column);
    a.across *= slices;
    b.down *= slices;
    number sum = sum_terms(a, b, exists ? (min(k - start, part_terms) + slices - 1 - slice) / slices : 0);
    sum = add_slices(held, sum, slice == 0 ? slices : 0, along_terms ? 1 : results);
    if (exists && slice == 0)
        store(RESULT_FROM(sheet, row, column), 0, 0, sum);
}
