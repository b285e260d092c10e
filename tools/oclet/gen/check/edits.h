/* Changes to a text, all given by offsets in the original. */
#pragma once

#include "../keep.h"

typedef struct edit {
    size_t offset, erased;
    const char *inserted;
    bool closes; /* it belongs to what comes before the offset, and not to what follows */
    size_t order;
} edit;

typedef ARRAY(edit) edit_list;

/* Where edits meet at one offset, the later goes outside the earlier. So edit the parts before the whole. */
void edits_replace(edit_list *self, size_t start, size_t end, const char *inserted);
void edits_wrap(edit_list *self, size_t start, size_t end, const char *before, const char *after);

/* Appends that part of the text, with the edits made. */
void edits_apply(edit_list self, const char *original, size_t start, size_t end, text *out);
