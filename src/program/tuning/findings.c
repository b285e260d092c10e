#include "program/tuning/findings.h"

#include "program/cache/wire.h"

#include <float.h>
#include <stdlib.h>

kind_search *findings_find(findings *self, uint32_t kind) {
    for (size_t i = 0; i < self->kind_count; i++)
        if (self->kinds[i]->kind == kind)
            return self->kinds[i];
    kind_search *made = self->kind_count < MAX_RANGE_KINDS ? calloc(1, sizeof *made) : NULL;
    if (made) {
        made->kind = kind;
        self->kinds[self->kind_count++] = made;
    }
    return made;
}

// Credit is not kept, as each run must pay for its own trials.
static void put_search(text *out, const shape_search *search) {
    size_t beaten = 0;
    for (size_t i = 0; i < search->rival_count; i++)
        beaten += search->rivals[i].is_beaten;
    wire_put_number(out, search->best);
    wire_put_number(out, search->is_settled);
    wire_put_number(out, beaten);
    for (const rival *each = search->rivals; each < search->rivals + search->rival_count; each++) {
        if (each->is_beaten) {
            wire_put_number(out, each->is);
            wire_put_number(out, each->is_slower);
        }
    }
}

static void get_search(wire_reader *in, shape_search *search) {
    search->best = (group_shape)wire_get_number(in, UINT16_MAX);
    search->is_settled = wire_get_number(in, true);
    for (uint64_t left = wire_get_number(in, MAX_RIVALS); left > 0; left--) {
        rival *beaten = search_add_rival(search, (group_shape)wire_get_number(in, UINT16_MAX));
        bool is_slower = wire_get_number(in, true);
        if (beaten)
            *beaten = (rival){beaten->is, true, is_slower};
    }
}

void findings_write(const findings *self, text *bytes) {
    wire_put_number(bytes, (uint64_t)self->costs.compiling);
    wire_put_number(bytes, self->kind_count);
    for (size_t i = 0; i < self->kind_count; i++) {
        wire_put_number(bytes, self->kinds[i]->kind);
        put_search(bytes, &self->kinds[i]->search);
    }
    wire_put_checksum(bytes);
}

void findings_read(findings *self, oclet_bytes bytes) {
    wire_reader in = wire_open_checked(bytes);
    self->costs.compiling = (double)wire_get_number(&in, UINT64_C(1) << DBL_MANT_DIG); // which a double holds exactly
    for (uint64_t left = wire_get_number(&in, MAX_RANGE_KINDS); left > 0 && !in.fault; left--) {
        kind_search *each = findings_find(self, (uint32_t)wire_get_number(&in, UINT32_MAX));
        if (wire_require(&in, each, wire_out_of_memory) && each)
            get_search(&in, &each->search);
    }
    if (in.fault)
        findings_free(self);
}

void findings_free(findings *self) {
    for (size_t i = 0; i < self->kind_count; i++)
        free(self->kinds[i]);
    *self = (findings){0};
}
