#include "base/trace.h"

#include "base/lock.h"
#include "base/os_file.h"
#include "base/util.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#define FLUSH_BYTES (64 * KIB)

enum { UNKNOWN, OFF, ON };

static atomic_int state;
static os_mutex mutex = OS_MUTEX_INIT;
static FILE *file; // unbuffered, so that a forked child has nothing to write again
static bool is_regular;
static text pending;
static int64_t origin;
static unsigned track_count, thread_count;

// The closing bracket is written each time and then stepped back over, so even a crash leaves valid JSON. A pipe gets
// none, which the format allows.
static void write_pending(void) {
    static const char ending[] = "\n]\n";
    if (is_regular)
        text_append(&pending, ending, strlen(ending));
    if (pending.failed || fwrite(pending.data, 1, pending.length, file) != pending.length) {
        fprintf(stderr, "oclet: cannot write the trace: %s\n", pending.failed ? "out of memory" : strerror(errno));
        state = OFF;
    } else if (is_regular) {
        fseek(file, -(long)strlen(ending), SEEK_CUR);
    }
    pending.length = 0;
}

static void open_file(const char *pattern) {
    const char *id = strstr(pattern, "%p");
    text path = {0};
    if (id)
        text_print(&path, "%.*s%lu%s", (int)(id - pattern), pattern, os_process_id(), id + 2);
    const char *name = id ? text_string(&path) : pattern;
    if ((file = os_stream_open(name, OS_STREAM_WRITE))) {
        is_regular = os_file_describe(name, &(os_file_info){0});
        setvbuf(file, NULL, _IONBF, 0);
        origin = os_now();
        text_print(&pending, "[\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1,\"args\":{\"name\":\"Oclet\"}}");
    } else {
        fprintf(stderr, "oclet: cannot write the trace to %s: %s\n", pattern, strerror(errno));
    }
    text_free(&path);
}

bool trace_is_on(void) {
    if (atomic_load_explicit(&state, memory_order_acquire) == UNKNOWN) {
        lock_acquire(&mutex);
        const char *path = state == UNKNOWN ? os_variable("OCLET_TRACE") : NULL;
        if (path)
            open_file(path);
        if (state == UNKNOWN)
            state = file ? ON : OFF;
        lock_release(&mutex);
    }
    return atomic_load_explicit(&state, memory_order_relaxed) == ON;
}

// The length of the well-formed UTF-8 sequence of two to four bytes that starts here, or 0 (RFC 3629, section 4).
static size_t sequence_length(const unsigned char *at) {
    size_t length = at[0] < 0xc2 ? 0 : at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : at[0] < 0xf5 ? 4 : 0;
    unsigned low = at[0] == 0xe0 ? 0xa0 : at[0] == 0xf0 ? 0x90 : 0x80;
    unsigned high = at[0] == 0xed ? 0x9f : at[0] == 0xf4 ? 0x8f : 0xbf;
    for (size_t i = 1; i < length; i++, low = 0x80, high = 0xbf)
        if (at[i] < low || at[i] > high)
            return 0;
    return length;
}

static void print_string(const char *key, const char *value) {
    text_print(&pending, "\"%s\":\"", key);
    for (const unsigned char *at = (const unsigned char *)value; *at;) {
        size_t length = *at >= ' ' && *at < 0x80 && *at != '"' && *at != '\\' ? 1 : sequence_length(at);
        if (length > 0)
            text_append(&pending, (const char *)at, length);
        else
            text_print(&pending, "\\u%04x", *at < 0x80 ? *at : 0xfffd);
        at += MAX(length, 1);
    }
    text_append(&pending, "\"", 1);
}

// From integers, as %f would follow the locale.
static void print_thousandths(const char *key, int64_t value) {
    value = MAX(value, 0);
    text_print(&pending, "\"%s\":%" PRId64 ".%03d,", key, value / 1000, (int)(value % 1000));
}

static unsigned add_track(const char *name) {
    text_print(&pending, ",\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":%u,\"args\":{",
               ++track_count + 1);
    print_string("name", name);
    text_print(&pending, "}}");
    return track_count + 1; // a track numbered like the process would be taken for its main thread
}

unsigned trace_add_track(const char *name) {
    lock_acquire(&mutex);
    unsigned track = add_track(name);
    lock_release(&mutex);
    return track;
}

static unsigned this_threads_track(void) {
    static _Thread_local unsigned track;
    if (!track) {
        char name[32];
        snprintf(name, sizeof name, "host thread %u", ++thread_count);
        track = add_track(name);
    }
    return track;
}

void trace_add(const trace_slice *slice) {
    if (!trace_is_on())
        return;
    lock_acquire(&mutex);
    unsigned track = slice->track ? slice->track : this_threads_track();
    int64_t start = MAX(slice->start, origin), duration = slice->end - start;
    text_print(&pending, ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%u,\"cat\":\"%s\",", track, slice->category);
    print_thousandths("ts", start - origin);
    print_thousandths("dur", duration);
    print_string("name", slice->name);
    text_print(&pending, ",\"args\":{");
    if (slice->bytes > 0) {
        print_thousandths("GB/s", (int64_t)(1000.0 * (double)slice->bytes / (double)MAX(duration, 1)));
        text_print(&pending, "\"bytes\":%zu%s", slice->bytes, slice->failure ? "," : "");
    }
    if (slice->range) {
        print_string("range", slice->range);
        text_print(&pending, ",");
        print_string("group", slice->group);
        text_print(&pending, "%s", slice->failure ? "," : "");
    }
    if (slice->failure)
        print_string("failure", slice->failure);
    text_print(&pending, "}}");
    if (pending.length >= FLUSH_BYTES && state == ON)
        write_pending();
    lock_release(&mutex);
}

__attribute__((destructor)) void trace_flush(void) {
    if (state != ON || os_forked)
        return;
    lock_acquire(&mutex);
    write_pending();
    lock_release(&mutex);
}
