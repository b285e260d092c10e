#pragma once

#include "memory/layout.h"
#include "memory/pinned.h"
#include "queue/hazard.h"

#include <oclet/host_block.h>

struct oclet_host_block {
    object base;
    schedule *schedule;
    oclet_layout layout;
    char *data;
    resource resource;

    /* Where the memory came from: one of these, or the caller. */
    pinned pinned;
    void *allocation;

    void (*on_release)(void *data, void *user);
    void *user;
};

extern const object_class host_block_class;
