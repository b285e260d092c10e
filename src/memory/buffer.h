#pragma once

#include "memory/layout.h"
#include "queue/submit.h"

struct oclet_buffer {
    object base;
    schedule *schedule;
    oclet_buffer_info info;
    cl_mem handle; /* NULL if it is empty */
    resource resource;

    /* Zeroing waits for the first use, which may make it needless and which says what queue to do it on. */
    command zeroing;
    memory_use zeroing_access;
};

extern const object_class buffer_class;
