#include "edits.h"

#include "base/util.h"

#include <stdlib.h>

void edits_replace(edit_list *self, size_t start, size_t end, const char *inserted) {
    const edit made = {start, end - start, inserted, false, self->count};
    APPEND(*self, made);
}

void edits_wrap(edit_list *self, size_t start, size_t end, const char *before, const char *after) {
    edits_replace(self, start, start, before);
    const edit closing = {end, 0, after, true, self->count};
    APPEND(*self, closing);
}

static int compare_edits(const void *first, const void *second) {
    const edit *a = first, *b = second;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    if (a->closes != b->closes)
        return a->closes ? -1 : 1;
    return (a->order < b->order) == a->closes ? -1 : 1;
}

void edits_apply(edit_list self, const char *original, size_t start, size_t end, text *out) {
    if (self.count > 0)
        qsort(self.items, self.count, sizeof *self.items, compare_edits);
    for (size_t i = 0; i < self.count; i++) {
        const edit *each = &self.items[i];
        text_append(out, original + start, each->offset - MIN(start, each->offset));
        text_print(out, "%s", each->inserted);
        start = MAX(start, each->offset + each->erased);
    }
    text_append(out, original + start, end - MIN(start, end));
}
