/* How a panel is filled from global memory. Each item copies one run of elements from every so many lines. */

#define HELD_COPIES 32 // any more would take the registers that the sums need

/* The elements that one copy moves. */
INLINE uint run_length(panel self) {
    return (self.is_of_b ? B_IS_ALIGNED : A_IS_ALIGNED) ? 16 / ELEMENT_BYTES : 1;
}

INLINE uint runs_across(panel self) {
    return (self.along_terms ? TILE_TERMS : self.side) / run_length(self);
}

/* The lines that the group copies at once, and which of them this item takes. */
INLINE uint lines_down(panel self) {
    return GROUP / runs_across(self);
}

INLINE uint own_line(panel self) {
    return item_id() / runs_across(self) % lines_down(self);
}

INLINE uint own_start(panel self) {
    return item_id() % runs_across(self) * run_length(self);
}

/* Where this item's copy with that number goes. Setting aside whole periods of the swizzling leaves the compiler few
 * addresses to keep. */
INLINE local element *own_run(panel self, uint copy) {
    uint period = SWIZZLE_BYTES / ELEMENT_BYTES / piece_length(self), lines = copy * lines_down(self);
    return line_element(self, own_line(self) + lines % period, own_start(self)) +
           lines / period * period * piece_length(self);
}

typedef struct feed {
    global const element *next; /* this item's first run in the next panel */
    long down, onward;          /* from there to its second, and to the panel after */
    uint count;                 /* of the tile's rows or columns */
} feed;

/* `from` has a row for each of `count` indices, and a column for each term. */
INLINE feed feed_begin(panel to, source from, uint count) {
    source by_lines = to.along_terms ? from : source_transposed(from);
    if (run_length(to) > 1) // a lone line may have any stride, but even a copy of no elements must be aligned
        by_lines = (source){from.first, by_lines.down % run_length(to) == 0 ? by_lines.down : 0, 1};
    return (feed){source_from(by_lines, own_line(to), own_start(to)).first, lines_down(to) * by_lines.down,
                  TILE_TERMS * (to.along_terms ? by_lines.across : by_lines.down), count};
}

/* Fills a panel with that many terms, and with zeros past them. */
INLINE void copy_lines(panel to, feed from, uint terms, bool is_whole) {
    uint all_lines = to.along_terms ? to.side : TILE_TERMS, down = lines_down(to), width = run_length(to);
    uint lines = to.along_terms ? from.count : terms, length = to.along_terms ? terms : from.count;
    uint count = min(max(length, own_start(to)) - own_start(to), width), copies = (all_lines + down - 1) / down;
    uint own_lines = count > 0 ? max(lines, own_line(to)) - own_line(to) : 0;
    // No asynchronous copy is as small as a half. Loading many before storing any overlaps their waits.
    bool is_held = HALVES && width == 1;
    KEEP_LOOP for (uint done = 0; done < copies; done += HELD_COPIES) {
        element held[HELD_COPIES];
        EACH(i, HELD_COPIES) {
            bool is_present = is_whole || (done + i) * down < own_lines;
            if (i >= copies || (down > all_lines && own_line(to) >= all_lines))
                continue;
            if (is_held)
                held[i] = is_present ? *from.next : 0;
            else
                copy_run(own_run(to, done + i), from.next, width, is_whole ? width : is_present ? count : 0);
            from.next += from.down;
        }
        EACH(i, HELD_COPIES) {
            if (is_held && i < copies && (down <= all_lines || own_line(to) < all_lines))
                *own_run(to, done + i) = held[i];
        }
    }
}

INLINE void feed_panel(feed *self, panel to, uint terms) {
    if (self->count == to.side && terms == TILE_TERMS)
        copy_lines(to, *self, terms, true);
    else
        copy_lines(to, *self, terms, false);
    self->next += self->onward;
}
