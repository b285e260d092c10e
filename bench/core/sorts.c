/* Each run of a sort starts from the same unsorted keys. */
#include "trial.h"

#include <stdio.h>

// The check needs no reference: keys in order with the same checksum, and values that lead back to their keys.
static const char source[] =
    "ulong mix(ulong x) {\n"
    "    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;\n"
    "    x = (x ^ x >> 27) * 0x94d049bb133111eb;\n"
    "    return x ^ x >> 31;\n"
    "}\n"
    "KEY key_at(ulong i, int pattern) {\n"
    "    long r = mix((i + 1) * 0x9e3779b97f4a7c15), skewed = r & mix(r) & mix(~r);\n"
    "    return pattern == 0 ? r : pattern == 1 ? i : pattern == 2 ? 7 : pattern == 3 ? r & 0xffff : skewed;\n"
    "}\n"
    "kernel void fill(global KEY *keys, global uint *values, int pattern) {\n"
    "    size_t i = get_global_id(0);\n"
    "    keys[i] = key_at(i, pattern);\n"
    "    if (values) values[i] = i;\n"
    "}\n"
    "kernel void check(global KEY *keys, global uint *values, int pattern, ulong row, ulong count, global uint *bad) "
    "{\n"
    "    uint sum = 0;\n"
    "    for (ulong i = get_global_id(0); i < count; i += get_global_size(0)) {\n"
    "        sum += mix((long)keys[i] + i / row) - mix((long)key_at(i, pattern) + i / row);\n"
    "        bool tie = i % row && keys[i - 1] == keys[i];\n"
    "        if ((i % row && keys[i - 1] > keys[i]) ||\n"
    "            (values && (keys[i] != key_at(values[i], pattern) || (tie && values[i - 1] >= values[i]))))\n"
    "            bad[0] = 1;\n"
    "    }\n"
    "    atomic_add(&bad[1], sum);\n"
    "}\n";

static oclet_status set_up_keys(trial *self) {
    self->key_type = self->key_type ? self->key_type : OCLET_UINT;
    char options[32];
    snprintf(options, sizeof options, "-D KEY=%s", oclet_type_name(self->key_type));
    TRY(trial_build(self, source, options, "fill"));
    return trial_make_buffer(self, self->key_type, self->count, &self->in);
}

static oclet_status set_up_pairs(trial *self) {
    TRY(set_up_keys(self));
    return trial_make_output(self);
}

static oclet_arg values_of(const trial *self) {
    return self->out ? OCLET_ARG(self->out) : OCLET_NULL;
}

static oclet_status fill(trial *self) {
    return trial_finish(self, oclet_run(self->queue, self->kernel, OCLET_RANGE(self->count), self->in, values_of(self),
                                        (int)self->keys));
}

static oclet_status run(trial *self) {
    const oclet_sort_desc desc = {.keys = self->in, .values = self->out, .row_length = self->row_length};
    return trial_finish(self, oclet_sort(self->queue, &desc, NULL));
}

static oclet_status count_faults(const trial *self, oclet_buffer *faults, cl_uint bad[2]) {
    size_t count = self->count, row = self->row_length ? self->row_length : count;
    TRY(oclet_run(self->queue, oclet_program_kernel(self->program, "check"), OCLET_RANGE(count / 4096 * 256 + 256),
                  self->in, values_of(self), (int)self->keys, row, count, faults));
    return oclet_read(self->queue, faults, 0, 2, bad, NULL);
}

static oclet_status check(trial *self) {
    oclet_buffer *faults;
    cl_uint bad[2];
    TRY(trial_make_buffer(self, OCLET_UINT, COUNT_OF(bad), &faults));
    oclet_status status = count_faults(self, faults, bad);
    oclet_release(faults);
    return status == OCLET_OK ? trial_verdict(bad[0] == 0 && bad[1] == 0) : status;
}

const workload sort_keys = {"sort keys", set_up_keys, run, check, fill};
const workload sort_pairs = {"sort pairs", set_up_pairs, run, check, fill};
