#include "base/memory.h"
#include "base/util.h"
#include "driver/driver.h"
#include "queue/hazard.h"
#include "queue/schedule.h"

#include <oclet/foreign.h>

#include <string.h>

oclet_function oclet_driver_function(const char *name) {
    if (driver_open() != OCLET_OK)
        return NULL;
    void *symbol = name ? driver_symbol(name) : NULL;
    if (!symbol)
        oclet_set_error(OCLET_ERROR_NOT_FOUND, CL_SUCCESS, "the OpenCL library has no %s", name ? name : "NULL");
    oclet_function function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

static resource *resource_of(const void *self) {
    const object *given = self;
    return given && given->class->use ? given->class->use((object *)given).resource : NULL;
}

// Those who only share the memory are not the API's objects.
static foreign_owner *owner_of(const void *self) {
    const resource *memory = resource_of(self);
    return memory && memory->foreign && memory->foreign->object == self ? memory->foreign : NULL;
}

static oclet_status check(const void *self, schedule **owner, const char *call) {
    if (!self)
        return error_null_handle("%s: the object", call);
    if (!resource_of(self))
        return FAIL_INVALID("%s: %s holds no memory", call, NAME_OF(self));
    TRY(error_if_forked());
    return (*owner = schedule_of(context_of(self))) ? OCLET_OK : error_last_status();
}

oclet_status oclet_foreign_attach(void *self, const oclet_foreign_api *api, const void *record) {
    schedule *owner = NULL;
    TRY(check(self, &owner, __func__));
    const object *given = self;
    if (given->class->check_lendable)
        TRY(given->class->check_lendable(given, __func__));
    if (!api || !api->name || !api->acquirer || (api->record_bytes && !record))
        return FAIL_INVALID("%s: the API's names or the record are missing", __func__);
    if (resource_of(self)->foreign)
        return FAIL_INVALID("%s: %s is %s's already", __func__, NAME_OF(self), resource_of(self)->foreign->api->name);
    foreign_owner *foreign = memory_allocate(1, sizeof *foreign + api->record_bytes);
    if (!foreign)
        return OCLET_ERROR_OUT_OF_MEMORY;
    foreign->api = api;
    foreign->object = self;
    if (record)
        memcpy(foreign->record, record, api->record_bytes);
    lock_acquire(&owner->mutex);
    resource_of(self)->foreign = foreign;
    lock_release(&owner->mutex);
    return OCLET_OK;
}

void *oclet_foreign_record(const void *self, const oclet_foreign_api *api) {
    foreign_owner *foreign = owner_of(self);
    return foreign && foreign->api == api ? foreign->record : NULL;
}

oclet_status oclet_foreign_set_acquired(void *self, bool acquired) {
    schedule *owner = NULL;
    TRY(check(self, &owner, __func__));
    foreign_owner *foreign = owner_of(self);
    if (!foreign)
        return FAIL_INVALID("%s: %s belongs to no other API", __func__, NAME_OF(self));
    lock_acquire(&owner->mutex);
    bool was = foreign->acquired;
    foreign->acquired = acquired;
    lock_release(&owner->mutex);
    if (was != acquired)
        return OCLET_OK;
    return FAIL_INVALID("%s is %s from %s", NAME_OF(self), was ? "already acquired" : "not acquired",
                        foreign->api->name);
}

void oclet_foreign_renew(void *self) {
    schedule *owner = NULL;
    if (!owner_of(self) || check(self, &owner, __func__) != OCLET_OK)
        return;
    contents *held = &resource_of(self)->contents;
    lock_acquire(&owner->mutex);
    if (contents_narrow_failure(held) == OCLET_OK)
        contents_forget_failure(held);
    lock_release(&owner->mutex);
}

uint64_t oclet_foreign_revision(const void *self) {
    const foreign_owner *foreign = owner_of(self);
    return foreign ? foreign->revision : 0;
}
