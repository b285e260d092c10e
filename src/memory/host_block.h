#pragma once

#include "memory/allocation.h"
#include "memory/layout.h"
#include "memory/pinned.h"

#include <oclet/host_block.h>

struct oclet_host_block {
    object base;
    schedule *schedule;
    oclet_layout layout;
    char *data;
    resource resource;

    /* Where the memory came from: one of these, or the caller. */
    pinned pinned;
    void *from_calloc;

    /* Once a buffer has been made over it. The host may then touch the memory only while that is mapped, which it is
     * from each acquire until the next command. */
    _Atomic(allocation *) allocation;
    atomic_bool fetching; /* a thread is waiting for that map */
    atomic_bool lent;     /* mapped for a host function, until that returns */

    void (*on_release)(void *data, void *user);
    void *user;
};

extern const object_class host_block_class;

/* By a transfer of `count` elements, out of the block if it is an upload. */
memory_use host_block_use(oclet_host_block *block, bool upload, size_t count);
