#pragma once

#include <oclet/error.h>

#include <stdatomic.h>

/* The most detailed level that anyone may be listening to. */
extern atomic_int log_threshold;

OCLET_COLD void log_write(oclet_log_level level, const char *format, ...) OCLET_PRINTF(2, 3);

/* For what a user who has asked for checks must not miss. It is printed, unless a callback takes it. */
OCLET_COLD void log_announce(oclet_log_level level, const char *format, ...) OCLET_PRINTF(2, 3);

static inline bool log_is_heard(oclet_log_level level) {
    return (int)level <= atomic_load_explicit(&log_threshold, memory_order_relaxed);
}

/* Costs one load, and evaluates no argument, when nobody listens. */
#define LOG(level, ...) (log_is_heard(level) ? log_write(level, __VA_ARGS__) : (void)0)
