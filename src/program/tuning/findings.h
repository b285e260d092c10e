/* What the searches for one kernel on one device have found, and its entry in the cache. */
#pragma once

#include "program/tuning/search.h"

enum { MAX_RANGE_KINDS = 64 };

typedef struct kind_search {
    uint32_t kind; /* of range */
    bool has_space;
    shape_search search;
    struct running_comparison *unfinished; /* the tuner's, while it still lacks launches */
} kind_search;

/* Starts as {0}. */
typedef struct findings {
    search_costs costs;
    kind_search *kinds[MAX_RANGE_KINDS];
    size_t kind_count;
} findings;

/* Adds one if need be; NULL if there is no room or no memory. Sets no error. */
kind_search *findings_find(findings *self, uint32_t kind);

/* Fills empty findings. Bytes that are not whole leave them empty. Whatever they hold, it can only affect speed. */
void findings_read(findings *self, oclet_bytes bytes);
void findings_write(const findings *self, text *bytes);

void findings_free(findings *self);
