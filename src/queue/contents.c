#include "queue/contents.h"

#include "base/memory.h"

#include <stdlib.h>

static bool may_have_failed(const memory_write *write) {
    return write->command && (!write->command->progress.retired || command_failure(write->command));
}

static kernel_work combine(kernel_work first, kernel_work second) {
    return (kernel_work){first.kernel == second.kernel ? first.kernel : NULL, MAX(first.work_items, second.work_items)};
}

static void forget_writes(contents *self) {
    for (; self->earlier_count > 0; self->earlier_count--)
        object_unref(self->earlier[self->earlier_count - 1].command);
    object_unref(self->latest.command);
    self->latest = (memory_write){0};
}

void contents_forget_failure(contents *self) {
    byte_set_clear(&self->failed);
    failure_assign(&self->cause, NULL);
}

static oclet_status note_if_failed(contents *self, const memory_write *write) {
    if (!may_have_failed(write))
        return OCLET_OK;
    self->failed_work = self->failed.count > 0 ? combine(self->failed_work, write->work) : write->work;
    return byte_set_add(&self->failed, &write->bytes) ? OCLET_OK : error_out_of_memory();
}

oclet_status contents_narrow_failure(contents *self) {
    command *latest = self->latest.command;
    failure *cause = latest && latest->progress.retired ? command_failure(latest) : NULL;
    if (!cause || !cause->reported)
        return OCLET_OK;
    failure_assign(&self->cause, cause);
    for (size_t i = 0; i < self->earlier_count; i++)
        TRY(note_if_failed(self, &self->earlier[i]));
    TRY(note_if_failed(self, &self->latest));
    if (self->failed.count == 0)
        contents_forget_failure(self);
    forget_writes(self);
    return OCLET_OK;
}

static void drop_successes(contents *self) {
    size_t kept = 0;
    for (size_t i = 0; i < self->earlier_count; i++) {
        if (may_have_failed(&self->earlier[i]))
            self->earlier[kept++] = self->earlier[i];
        else
            object_unref(self->earlier[i].command);
    }
    self->earlier_count = kept;
}

// The command has been issued, so a lack of memory is not an error.
static bool set_latest_aside(contents *self) {
    if (self->earlier_count == self->earlier_capacity) {
        drop_successes(self);
        saved_error saved = error_save();
        oclet_status status = MEMORY_RESERVE(self->earlier, self->earlier_capacity, 2 * self->earlier_count + 1);
        error_restore(saved);
        if (status != OCLET_OK)
            return false;
    }
    self->earlier[self->earlier_count++] = self->latest;
    self->latest = (memory_write){0};
    return true;
}

void contents_write(contents *self, const memory_write *write) {
    if (self->cause && byte_set_remove(&self->failed, &write->bytes) && self->failed.count == 0)
        contents_forget_failure(self);

    memory_write *latest = &self->latest;
    if (!may_have_failed(latest))
        forget_writes(self);
    // An earlier write that succeeds must not keep a failed launch from counting as one kernel's work.
    bool is_alike =
        !write->work.kernel || write->work.kernel == latest->work.kernel || write->command == latest->command;
    if (latest->command && ((is_alike && extent_contains(&write->bytes, &latest->bytes)) || !set_latest_aside(self))) {
        latest->bytes =
            (extent){MIN(latest->bytes.first, write->bytes.first), MAX(latest->bytes.end, write->bytes.end)};
        latest->work = combine(latest->work, write->work);
    } else {
        latest->bytes = write->bytes;
        latest->work = write->work;
    }
    OBJECT_ASSIGN(&latest->command, write->command);
}

void contents_clear(contents *self) {
    forget_writes(self);
    contents_forget_failure(self);
    free(self->earlier);
    *self = (contents){0};
}
