/* Counted objects.
 *
 * An object has two counts. References keep its memory: other objects and commands in flight hold them. Handles are
 * the user's: together they hold one reference, and they keep the owner (a context) open. So what a context holds for
 * itself cannot keep it alive, and closing it can end every handle.
 */
#pragma once

#include "base/error.h"
#include "base/list.h"
#include "base/lock.h"

#include <oclet/object.h>

typedef struct object object;

typedef struct object_class {
    const char *kind;
    /* Optional: called when an object with no handle gains one. Runs under the owner's mutex. */
    void (*claim)(object *self);
    /* Optional: the user's last handle has gone. */
    void (*abandon)(object *self);
    /* The last reference has gone. Frees what the object holds, but not the object; runs under no lock. */
    void (*destroy)(object *self);
    /* The user's own memory may hold a reference past the owner's end, as an event list does. */
    bool outlives_owner;
    /* Its parts, whose `whole` it is, can be used with no handle of their own for as long as it can. */
    bool lends_parts;
    /* For an object whose memory commands can use: describes a read of all of that memory (queue/hazard.h). */
    struct memory_use (*use)(object *self);
    /* Optional: refuses an object whose memory cannot be handed to code outside the library. */
    oclet_status (*check_lendable)(const object *self, const char *call);
} object_class;

typedef struct object_owner object_owner;

/* Where its owner checks, an object remembers how its last handle ended, and its memory is kept to say so. */
typedef enum object_fate { FATE_ALIVE, FATE_RELEASED, FATE_CLOSED } object_fate;

/* The first member of every object. */
struct object {
    const object_class *class;
    object_owner *owner; /* NULL for those that last as long as the process, and for events that outlive their owner */
    object *whole;       /* if set, it is counted in place of this object, as a program is for its kernels */
    const char *label;
    atomic_size_t references;
    size_t handles; /* under the owner's mutex, as is `link` */
    list_link link;
    deferred destruction;
    unsigned char fate;        /* an object_fate */
    atomic_bool is_lent;       /* see object_lend */
    atomic_bool is_remembered; /* its memory goes to object_bury */
};

struct object_owner {
    object base;
    os_mutex mutex;
    linked_list handled;   /* objects that have a handle, the owner among them */
    atomic_size_t openers; /* how many of those there are, each counted until its release has finished */
    bool closing;
    bool checks;                       /* its kernels' accesses, and the use of its objects' handles */
    list_link open_link;               /* among the owners that have a handle */
    void (*close)(object_owner *self); /* called when nothing has a handle any more */
};

/* A zeroed object of `bytes`, with one reference and no handle. */
void *object_create(const object_class *class, size_t bytes, object_owner *owner, const char *label);

/* Ends a constructor: turns its reference into the user's handle if `status` is OCLET_OK, else drops it. */
void *object_publish(void *self, oclet_status status);

/* Turns a handle into a reference, for an object that the library made through the public API for its own use. */
void *object_keep(void *self);

static inline void *object_ref(void *self) {
    object *counted = self;
    if (counted)
        atomic_fetch_add_explicit(&(counted->whole ? counted->whole : counted)->references, 1, memory_order_relaxed);
    return self;
}

/* A reference through which the object may still reach a public function, as a getter's result or from the library
 * itself. So it counts as released only once it is destroyed. */
static inline void *object_lend(void *self) {
    object *lent = self;
    if (lent)
        atomic_store_explicit(&lent->is_lent, true, memory_order_relaxed);
    return object_ref(self);
}

/* Frees memory that a stale handle may lead to, but only after many more such blocks. */
void object_bury(void *memory);

/* For an object found in a table that holds no reference: fails if it is already on its way out. */
bool object_try_ref(void *self);

/* Safe under any lock: destruction waits until the thread holds none. NULL is ignored. */
void object_unref(void *self);

/* Points `*field`, which holds a reference or NULL, at `value`. */
#define OBJECT_ASSIGN(field, value)                                                                                    \
    do {                                                                                                               \
        void *replaced = *(field);                                                                                     \
        if (replaced != (value)) {                                                                                     \
            *(field) = object_ref(value);                                                                              \
            object_unref(replaced);                                                                                    \
        }                                                                                                              \
    } while (0)

OCLET_COLD oclet_status object_refuse(const void *self, const object_class *class, const object_owner *owner,
                                      const char *call);

/* Checks an argument of the public function `call`: it is not NULL, is of `class` and, if `owner` is given, belongs
 * to it.
 */
static inline oclet_status object_check(const void *self, const object_class *class, const object_owner *owner,
                                        const char *call) {
    const object *checked = self;
    if (checked && checked->class == class && checked->fate == FATE_ALIVE && (!owner || checked->owner == owner) &&
        !atomic_load_explicit(&os_forked, memory_order_relaxed))
        return OCLET_OK;
    oclet_status status = object_refuse(self, class, owner, call);
    return status != OCLET_OK ? status : OCLET_ERROR_INVALID;
}

/* For messages: `buffer "weights"`, or `the buffer` if it has no label. The text lasts as long as the statement. */
typedef struct object_name {
    char text[160];
} object_name;

OCLET_COLD object_name object_describe(const void *self);
#define NAME_OF(self) (object_describe(self).text)

/* Makes `self`, fresh from object_create, its own owner. */
void object_owner_init(object_owner *self, void (*close)(object_owner *self));

bool object_any_owner_is_open(void);

/* A library thread that holds no handle calls these around destructors, whose callbacks may release the owner's last
 * handle. The owner then closes in the second call, and not while the thread is still using it. */
void object_postpone_close(object_owner *owner);
void object_resume_close(void);

/* Ends every handle, newest first. The caller holds a reference to the owner. */
void object_owner_end_handles(object_owner *self);
