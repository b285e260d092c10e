#include "base/log.h"

#include "base/callback_frame.h"
#include "base/lock.h"
#include "base/text.h"
#include "base/util.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const level_names[] = {"", "error", "warning", "info", "debug"};

// It starts open, so that the first message reads OCLET_LOG.
atomic_int log_threshold = OCLET_LOG_DEBUG;

typedef struct listeners {
    bool variable_read;
    int print_level, callback_level;
    oclet_log_callback callback;
    void *user;
} listeners;

static os_mutex mutex = OS_MUTEX_INIT;
static listeners current;

// Any value but a level's name means all of it.
static int level_from_variable(void) {
    if (!os_variable_is_on("OCLET_LOG"))
        return 0;
    for (int level = OCLET_LOG_ERROR; level <= OCLET_LOG_DEBUG; level++)
        if (strcmp(os_variable("OCLET_LOG"), level_names[level]) == 0)
            return level;
    return OCLET_LOG_DEBUG;
}

static void update_threshold(void) {
    if (!current.variable_read)
        current.print_level = level_from_variable();
    current.variable_read = true;
    log_threshold = MAX(current.print_level, current.callback_level);
}

void oclet_set_log_callback(oclet_log_level level, oclet_log_callback callback, void *user) {
    os_mutex_lock(&mutex);
    current.callback_level = callback ? (int)level : 0;
    current.callback = callback;
    current.user = user;
    update_threshold();
    os_mutex_unlock(&mutex);
}

typedef struct delivery {
    deferred work;
    listeners to;
    oclet_log_level level;
    char *message;
} delivery;

static void deliver(deferred *work) {
    static _Thread_local bool delivering; // a callback that itself causes an error must not recurse
    delivery *item = CONTAINER_OF(work, delivery, work);
    if (!delivering) {
        delivering = true;
        callback_frame frame;
        callback_frame_enter(&frame, NULL);
        item->to.callback(item->level, item->message, item->to.user);
        callback_frame_leave(&frame);
        delivering = false;
    }
    free(item->message);
    free(item);
}

OCLET_PRINTF(3, 0)
static void write_entry(oclet_log_level level, bool must_be_seen, const char *format, va_list arguments) {
    if (os_forked)
        return; // the mutex may belong to a thread that was left behind
    os_mutex_lock(&mutex);
    update_threshold();
    listeners to = current;
    os_mutex_unlock(&mutex);

    text message = {0};
    text_vprint(&message, format, arguments);

    if ((int)level <= to.print_level || (must_be_seen && (int)level > to.callback_level))
        fprintf(stderr, "oclet: %s: %s\n", level_names[level], text_string(&message));
    delivery *item = (int)level <= to.callback_level && !message.failed ? malloc(sizeof *item) : NULL;
    if (item) {
        *item = (delivery){.to = to, .level = level, .message = message.data};
        run_unlocked(&item->work, deliver);
    } else {
        text_free(&message);
    }
}

void log_write(oclet_log_level level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_entry(level, false, format, arguments);
    va_end(arguments);
}

void log_announce(oclet_log_level level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_entry(level, true, format, arguments);
    va_end(arguments);
}
