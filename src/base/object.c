#include "base/object.h"

#include "base/log.h"
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *object_create(const object_class *class, size_t bytes, object_owner *owner, const char *label) {
    size_t label_bytes = label && *label ? strlen(label) + 1 : 0;
    object *self = memory_allocate(1, bytes + label_bytes);
    if (!self)
        return NULL;
    self->class = class;
    self->owner = owner;
    self->label = label_bytes ? memcpy((char *)self + bytes, label, label_bytes) : "";
    atomic_init(&self->references, 1);
    return self;
}

void object_bury(void *memory) {
    enum { GRAVES = 1 << 16 };
    static void *_Atomic graves[GRAVES];
    static atomic_size_t count;
    free(atomic_exchange(&graves[count++ % GRAVES], memory));
}

static void destroy(deferred *work) {
    object *self = CONTAINER_OF(work, object, destruction);
    self->class->destroy(self);
    if (self->is_remembered && self->fate == FATE_ALIVE)
        self->fate = FATE_RELEASED;
    (self->is_remembered ? object_bury : free)(self);
}

void object_unref(void *self) {
    object *counted = self;
    if (counted && counted->whole)
        counted = counted->whole;
    if (counted && atomic_fetch_sub_explicit(&counted->references, 1, memory_order_acq_rel) == 1)
        run_unlocked(&counted->destruction, destroy);
}

bool object_try_ref(void *self) {
    object *counted = self;
    size_t references = counted->references;
    while (references > 0 && !atomic_compare_exchange_weak(&counted->references, &references, references + 1)) {
    }
    return references > 0;
}

void *object_publish(void *self, oclet_status status) {
    void *handle = status == OCLET_OK ? oclet_retain(self) : NULL;
    object_unref(self);
    return handle;
}

void *object_keep(void *self) {
    object_lend(self);
    oclet_release(self);
    return self;
}

static os_mutex open_mutex = OS_MUTEX_INIT;
static linked_list open_owners;

static void set_open(object_owner *owner, bool open) {
    os_mutex_lock(&open_mutex);
    (open ? list_append : list_remove)(&open_owners, &owner->open_link);
    os_mutex_unlock(&open_mutex);
}

bool object_any_owner_is_open(void) {
    os_mutex_lock(&open_mutex);
    bool open = open_owners.count > 0;
    os_mutex_unlock(&open_mutex);
    return open;
}

static void remove_handled(object_owner *owner, object *self) {
    list_remove(&owner->handled, &self->link);
    if (owner->handled.count == 0)
        set_open(owner, false);
}

// Other threads may still be running, so an owner that one of them is busy with is passed over.
__attribute__((destructor)) static void report_never_released(void) {
    if (os_forked || !os_variable_is_on("OCLET_LOG"))
        return;
    oclet_set_log_callback(OCLET_LOG_ERROR, NULL, NULL); // what it needs may be gone by now
    os_mutex_lock(&open_mutex);
    LIST_FOR_EACH(object_owner, owner, &open_owners, open_link) {
        if (!os_mutex_try_lock(&owner->mutex))
            continue;
        LIST_FOR_EACH(object, live, &owner->handled, link)
            LOG(OCLET_LOG_WARNING, "%s was never released", NAME_OF(live));
        os_mutex_unlock(&owner->mutex);
    }
    os_mutex_unlock(&open_mutex);
}

static oclet_status refuse_ended(const object *self, const char *call) {
    if (self->fate == FATE_CLOSED)
        return FAIL_INVALID("%s: %s was used after %s closed", call, NAME_OF(self),
                            self->owner == (const object_owner *)self ? "it was" : "its context was");
    if (self->whole && self->whole->fate != FATE_ALIVE && self->whole->class->lends_parts)
        return FAIL_INVALID("%s: %s was used after %s was released; retain it to keep it longer", call, NAME_OF(self),
                            NAME_OF(self->whole));
    return FAIL_INVALID("%s: %s has been released already", call, NAME_OF(self));
}

// For the two functions that return no status, and whose error would otherwise go unread.
static bool can_be_counted(const object *self, const char *call) {
    if (!self || !self->owner || os_forked)
        return false;
    if (self->fate == FATE_ALIVE)
        return true;
    refuse_ended(self, call);
    log_announce(OCLET_LOG_WARNING, "%s", error_last()->message);
    return false;
}

// Under the owner's mutex. A context is lent by all that was made from it, and a kernel by its program.
static void note_last_handle(object *self, object_fate fate) {
    object *whole = self->whole ? self->whole : self;
    bool is_lent = self->is_lent || self == &self->owner->base ||
                   (whole != self && whole->class->lends_parts && whole->fate == FATE_ALIVE);
    whole->is_remembered = true;
    if (!is_lent)
        self->fate = (unsigned char)fate;
}

void *oclet_retain(void *object_pointer) {
    object *self = object_pointer;
    if (!can_be_counted(self, __func__))
        return self;
    object_owner *owner = self->owner;
    lock_acquire(&owner->mutex);
    if (self->handles++ == 0) {
        list_append(&owner->handled, &self->link);
        if (owner->handled.count == 1)
            set_open(owner, true);
        owner->openers++;
        if (self->class->claim)
            self->class->claim(self);
        object_ref(self);
    }
    lock_release(&owner->mutex);
    return self;
}

static void let_go(object *self) {
    if (self->class->abandon)
        self->class->abandon(self);
    object_unref(self);
}

static _Thread_local struct {
    object_owner *owner;
    bool owed;
} postponed;

void object_postpone_close(object_owner *owner) {
    postponed.owner = owner;
}

void object_resume_close(void) {
    object_owner *owed = postponed.owed ? postponed.owner : NULL;
    postponed.owner = NULL;
    postponed.owed = false;
    if (owed)
        owed->close(owed);
}

void oclet_release(void *object_pointer) {
    object *self = object_pointer;
    if (!can_be_counted(self, __func__))
        return;
    object_owner *owner = self->owner;
    lock_acquire(&owner->mutex);
    bool was_last = self->handles > 0 && --self->handles == 0; // a lent object has none to give up
    if (was_last)
        remove_handled(owner, self);
    if (was_last && owner->checks)
        note_last_handle(self, FATE_RELEASED);
    bool closing = owner->closing;
    lock_release(&owner->mutex);
    if (!was_last)
        return;
    let_go(self);
    if (--owner->openers > 0 || closing)
        return;
    if (postponed.owner == owner)
        postponed.owed = true;
    else
        owner->close(owner);
}

void object_owner_init(object_owner *self, void (*close)(object_owner *self)) {
    self->base.owner = self;
    self->close = close;
    os_mutex_init(&self->mutex);
}

void object_owner_end_handles(object_owner *self) {
    for (;;) {
        lock_acquire(&self->mutex);
        object *newest = LIST_ITEM(self->handled.last, object, link);
        if (newest) {
            remove_handled(self, newest);
            newest->handles = 0;
            if (self->checks && !newest->class->outlives_owner)
                note_last_handle(newest, FATE_CLOSED);
        }
        lock_release(&self->mutex);
        if (!newest)
            return;
        if (newest != &self->base)
            LOG(OCLET_LOG_INFO, "%s was not released before its context closed", NAME_OF(newest));
        if (newest->class->outlives_owner)
            newest->owner = NULL;
        let_go(newest);
    }
}

oclet_status object_refuse(const void *self, const object_class *class, const object_owner *owner, const char *call) {
    TRY(error_if_forked());
    const object *refused = self;
    if (!refused)
        return error_null_handle("%s: the %s", call, class->kind);
    if (refused->fate != FATE_ALIVE)
        return refuse_ended(refused, call);
    if (refused->class != class)
        return FAIL_INVALID("%s: %s was given where the %s belongs", call, NAME_OF(self), class->kind);
    if (!refused->owner)
        return FAIL_INVALID("%s: the context of %s has been closed", call, NAME_OF(self));
    return FAIL_INVALID("%s: %s is from another context%s%s", call, NAME_OF(self), *owner->base.label ? " than " : "",
                        *owner->base.label ? NAME_OF(owner) : "");
}

object_name object_describe(const void *self) {
    const object *named = self;
    object_name name;
    if (*named->label)
        snprintf(name.text, sizeof name.text, "%s \"%.120s\"", named->class->kind, named->label);
    else
        snprintf(name.text, sizeof name.text, "the %s", named->class->kind);
    return name;
}

const char *oclet_label(const void *object_pointer) {
    const object *self = object_pointer;
    return self ? self->label : "";
}

const char *oclet_kind(const void *object_pointer) {
    const object *self = object_pointer;
    return self ? self->class->kind : "";
}

oclet_context *oclet_context_of(const void *object_pointer) {
    const object *self = object_pointer;
    return self && self->owner ? (oclet_context *)self->owner->base.owner : NULL;
}
