#include "program/check/rewriting.h"

#include <stdlib.h>

void rewriting_request_write(const rewriting_request *self, text *out) {
    wire_put_string(out, self->version);
    wire_put_string(out, self->preamble);
    wire_put_string(out, self->code);
    wire_put_number(out, self->dialect);
    wire_put_number(out, self->address_bits);
    wire_put_number(out, self->is_cpu);
    wire_put_number(out, self->adds_barriers);
    wire_put_checksum(out);
}

const char *rewriting_request_read(rewriting_request *self, oclet_bytes bytes) {
    wire_reader in = wire_open_checked(bytes);
    self->version = wire_get_string(&in);
    self->preamble = wire_get_string(&in);
    self->code = wire_get_string(&in);
    self->dialect = (dialect)wire_get_number(&in, DIALECT_GENERIC);
    self->address_bits = wire_get_number(&in, 64);
    self->is_cpu = wire_get_number(&in, true);
    self->adds_barriers = wire_get_number(&in, true);
    return in.fault;
}

void rewriting_write(const rewriting *self, text *out) {
    wire_put_string(out, self->obstacle);
    wire_put_string(out, self->code);
    wire_put_number(out, self->global_sink_bytes);
    wire_put_number(out, self->kernel_count);
    for (size_t i = 0; i < self->kernel_count; i++) {
        wire_put_string(out, self->kernels[i].name);
        wire_put_number(out, self->kernels[i].has_checks);
        wire_put_number(out, self->kernels[i].looks_up);
        wire_put_string(out, self->kernels[i].gap);
    }
    wire_put_number(out, self->site_count);
    for (size_t i = 0; i < self->site_count; i++) {
        wire_put_string(out, self->sites[i].place);
        wire_put_number(out, self->sites[i].kind);
        wire_put_number(out, self->sites[i].verb);
        wire_put_number(out, self->sites[i].bytes);
        wire_put_number(out, self->sites[i].axis);
        wire_put_string(out, self->sites[i].function);
    }
    wire_put_number(out, self->variable_count);
    for (size_t i = 0; i < self->variable_count; i++) {
        wire_put_string(out, self->variables[i].description);
        wire_put_number(out, self->variables[i].bytes);
        wire_put_number(out, self->variables[i].element_bytes);
    }
    wire_put_checksum(out);
}

static void *get_list(wire_reader *in, size_t item_bytes, size_t *count) {
    size_t wanted = wire_get_count(in);
    void *items = calloc(wanted + 1, item_bytes);
    *count = wire_require(in, items != NULL, wire_out_of_memory) ? wanted : 0;
    return items;
}

const char *rewriting_read(rewriting *self, oclet_bytes bytes) {
    wire_reader in = wire_open_checked(bytes);
    self->obstacle = wire_get_string(&in);
    self->code = wire_get_string(&in);
    self->global_sink_bytes = wire_get_number(&in, SIZE_MAX / 2);
    self->kernels = get_list(&in, sizeof *self->kernels, &self->kernel_count);
    for (size_t i = 0; i < self->kernel_count; i++) {
        self->kernels[i].name = wire_get_string(&in);
        self->kernels[i].has_checks = wire_get_number(&in, true);
        self->kernels[i].looks_up = wire_get_number(&in, true);
        self->kernels[i].gap = wire_get_string(&in);
    }
    self->sites = get_list(&in, sizeof *self->sites, &self->site_count);
    for (size_t i = 0; i < self->site_count; i++) {
        self->sites[i].place = wire_get_string(&in);
        self->sites[i].kind = (site_kind)wire_get_number(&in, SITE_PIXEL_KIND);
        self->sites[i].verb = (site_verb)wire_get_number(&in, VERB_UPDATES);
        self->sites[i].bytes = wire_get_number(&in, INT64_MAX);
        self->sites[i].axis = (unsigned)wire_get_number(&in, 2);
        self->sites[i].function = wire_get_string(&in);
    }
    self->variables = get_list(&in, sizeof *self->variables, &self->variable_count);
    for (size_t i = 0; i < self->variable_count; i++) {
        self->variables[i].description = wire_get_string(&in);
        self->variables[i].bytes = wire_get_number(&in, INT64_MAX);
        self->variables[i].element_bytes = wire_get_number(&in, INT64_MAX);
    }
    return in.fault;
}

void rewriting_free(rewriting *self) {
    free(self->kernels);
    free(self->sites);
    free(self->variables);
    *self = (rewriting){0};
}
