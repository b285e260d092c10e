/* What the searches for one kernel on one device have found, and its entry in the cache. */
#pragma once

#include "program/tuning/search.h"

enum { MAX_RANGE_KINDS = 64 };

typedef struct kind_search {
    uint32_t kind; /* of range */
    bool has_space;
    shape_search search;
    struct running_probe *unfinished; /* the tuner's, while it still lacks launches */
} kind_search;

/* Starts as {0}. */
typedef struct tuning_record {
    search_costs costs;
    kind_search *kinds[MAX_RANGE_KINDS];
    size_t kind_count;
} tuning_record;

/* Adds one if need be; NULL if there is no room or no memory. Sets no error. */
kind_search *tuning_record_find(tuning_record *self, uint32_t kind);

/* Fills an empty record. Bytes that are not whole leave it empty. Whatever they hold, it can only affect speed. */
void tuning_record_read(tuning_record *self, oclet_bytes bytes);
void tuning_record_write(const tuning_record *self, text *bytes);

void tuning_record_free(tuning_record *self);
