#include "trial.h"

#include <stdlib.h>
#include <string.h>

static size_t bytes_of(const trial *self) {
    return self->count * sizeof(cl_uint);
}

static oclet_status make_plain(trial *self) {
    if (!(self->host = calloc(self->count, sizeof(cl_uint))))
        return oclet_set_error(OCLET_ERROR_OUT_OF_MEMORY, CL_SUCCESS, "the host has no %zu bytes", bytes_of(self));
    return OCLET_OK;
}

static oclet_status make_block(trial *self) {
    const oclet_host_block_desc desc = {.type = OCLET_UINT, .count = self->count};
    return trial_made(self->block = oclet_host_block_create(oclet_context_of(self->queue), &desc));
}

static cl_uint *host_side(const trial *self) {
    return self->block ? oclet_host_block_acquire(self->block) : self->host;
}

static oclet_status set_up_write(trial *self) {
    cl_uint *items = host_side(self);
    if (!items)
        return oclet_last_error()->status;
    for (size_t i = 0; i < self->count; i++)
        items[i] = item_at(i);
    return trial_make_output(self);
}

static oclet_status set_up_plain_write(trial *self) {
    TRY(make_plain(self));
    return set_up_write(self);
}

static oclet_status set_up_block_write(trial *self) {
    TRY(make_block(self));
    return set_up_write(self);
}

static oclet_status set_up_plain_read(trial *self) {
    TRY(make_plain(self));
    return trial_make_input(self);
}

static oclet_status set_up_block_read(trial *self) {
    TRY(make_block(self));
    return trial_make_input(self);
}

static oclet_status check_device(trial *self) {
    return trial_inspect(self, self->out, self->count, are_items, NULL);
}

static oclet_status check_host(trial *self) {
    const cl_uint *items = host_side(self);
    return items ? trial_verdict(are_items(items, 0, self->count, NULL)) : oclet_last_error()->status;
}

static oclet_status run_plain_write(trial *self) {
    return trial_finish(self, oclet_write(self->queue, self->out, 0, self->count, self->host, NULL));
}

static oclet_status run_plain_read(trial *self) {
    return oclet_read(self->queue, self->in, 0, self->count, self->host, NULL);
}

static oclet_status run_block_write(trial *self) {
    return trial_finish(self, oclet_write_async(self->queue, self->out, 0, self->count, self->block, 0, NULL));
}

static oclet_status run_block_read(trial *self) {
    TRY(oclet_read_async(self->queue, self->in, 0, self->count, self->block, 0, NULL));
    return trial_made(oclet_host_block_acquire(self->block));
}

// The copy counts, as a mapping that nobody touches may move nothing.
static oclet_status copy_mapped(trial *self, oclet_buffer *buffer, oclet_map_mode mode) {
    oclet_mapping *mapping = oclet_map(self->queue, buffer, 0, self->count, mode, NULL);
    void *mapped = oclet_mapping_data(mapping);
    if (mapped && mode == OCLET_MAP_READ)
        memcpy(self->host, mapped, bytes_of(self));
    else if (mapped)
        memcpy(mapped, self->host, bytes_of(self));
    oclet_release(mapping);
    return trial_finish(self, trial_made(mapped));
}

static oclet_status run_mapped_write(trial *self) {
    return copy_mapped(self, self->out, OCLET_MAP_DISCARD);
}

static oclet_status run_mapped_read(trial *self) {
    return copy_mapped(self, self->in, OCLET_MAP_READ);
}

static oclet_status run_copy(trial *self) {
    return trial_finish(self, oclet_copy(self->queue, self->out, 0, self->in, 0, self->count, NULL));
}

static const cl_uint pattern = 0x01020304;

static oclet_status run_fill(trial *self) {
    return trial_finish(self, oclet_fill(self->queue, self->out, 0, self->count, &pattern, 1, NULL));
}

static bool are_pattern(const cl_uint *items, size_t first, size_t count, void *state) {
    (void)first, (void)state;
    cl_uint wrong = 0;
    for (size_t i = 0; i < count; i++)
        wrong |= items[i] ^ pattern;
    return !wrong;
}

static oclet_status check_fill(trial *self) {
    return trial_inspect(self, self->out, self->count, are_pattern, NULL);
}

const workload write_plain = {"write, plain", set_up_plain_write, run_plain_write, check_device, .traffic = 4};
const workload write_pinned = {"write, pinned", set_up_block_write, run_block_write, check_device, .traffic = 4};
const workload write_mapped = {"write, mapped", set_up_plain_write, run_mapped_write, check_device, .traffic = 4};
const workload read_plain = {"read, plain", set_up_plain_read, run_plain_read, check_host, .traffic = 4};
const workload read_pinned = {"read, pinned", set_up_block_read, run_block_read, check_host, .traffic = 4};
const workload read_mapped = {"read, mapped", set_up_plain_read, run_mapped_read, check_host, .traffic = 4};
const workload device_copy = {"copy on the device", trial_make_both, run_copy, check_device, .traffic = 8};
const workload device_fill = {"fill on the device", trial_make_output, run_fill, check_fill, .traffic = 4};
