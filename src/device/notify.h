/* The driver's error notifications.
 *
 * A driver may notify from any thread, for as long as anything retains its context. So it is given a token, not a
 * pointer, and a token that has been closed leads nowhere.
 */
#pragma once

#include "base/list.h"

#include <oclet/base.h>

#include <stdatomic.h>

typedef struct listener {
    list_link link;
    uintptr_t token;
    atomic_uint deliveries;                            /* under way */
    void (*callback)(const char *message, void *user); /* may be NULL */
    void *user;
} listener;

/* Returns the user data to give clCreateContext beside notify_from_driver. */
void *notify_open(listener *self, void (*callback)(const char *message, void *user), void *user);

/* When this returns, the callback is not running and will not run again. */
void notify_close(listener *self);

void CL_CALLBACK notify_from_driver(const char *message, const void *private_info, size_t private_bytes, void *token);
