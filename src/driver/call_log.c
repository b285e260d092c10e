/* The driver's calls as OCLET_LOG=debug shows them: a line for each when it has returned, and for one that may block,
 * another before it starts. */
#include "base/text.h"
#include "base/util.h"
#include "driver/wrap.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_EVENTS = 8, LONGEST_VALUE = 32 };

typedef struct line {
    text words;
    const char *separator;
    bool has_results;   // the call has succeeded, so what it wrote may be read
    const cl_int *code; // of a call that makes an object, if its caller asked
} line;

OCLET_PRINTF(3, 4) static void show(line *self, const char *name, const char *format, ...) {
    text_print(&self->words, "%s%s=", self->separator, name);
    TEXT_PRINT_ARGUMENTS(&self->words, format);
    self->separator = ", ";
}

static void show_address(line *self, const char *name, uintptr_t address) {
    if (address)
        show(self, name, "0x%" PRIxPTR, address);
    else
        show(self, name, "NULL");
}

// One line stays one line, whatever the options or the names hold.
static void show_text(line *self, const char *name, const char *string) {
    show(self, name, "%s", string ? "\"" : "NULL");
    for (const char *next = string; next && *next; next++)
        if ((unsigned char)*next < ' ' || *next == '"' || *next == '\\')
            text_print(&self->words, "\\x%02x", (unsigned)*next);
        else
            text_append(&self->words, next, 1);
    text_print(&self->words, "%s", string ? "\"" : "");
}

static void show_sizes(line *self, const char *name, const size_t *sizes, size_t count) {
    show(self, name, "%s", sizes ? "" : "NULL");
    for (size_t i = 0; sizes && i < count; i++)
        text_print(&self->words, "%s%zu%s", i == 0 ? "{" : ", ", sizes[i], i + 1 == count ? "}" : "");
}

static void show_events(line *self, const char *name, const cl_event *events, size_t count) {
    if (count == 0)
        return;
    show(self, name, "{");
    for (size_t i = 0; i < MIN(count, MOST_EVENTS); i++)
        text_print(&self->words, "%s0x%" PRIxPTR, i == 0 ? "" : ", ", (uintptr_t)events[i]);
    if (count > MOST_EVENTS)
        text_print(&self->words, " and %zu more", count - MOST_EVENTS);
    text_print(&self->words, "}");
}

// Nothing tells its type, so a word is shown as a number in hex, and anything else that is short as its bytes.
static void show_value(line *self, const char *name, const void *value, size_t bytes) {
    uint32_t word;
    uint64_t wide;
    if (!value || bytes > LONGEST_VALUE) {
        show_address(self, name, (uintptr_t)value);
    } else if (bytes == sizeof word) {
        show(self, name, "[0x%" PRIx32 "]", *(uint32_t *)memcpy(&word, value, bytes));
    } else if (bytes == sizeof wide) {
        show(self, name, "[0x%" PRIx64 "]", *(uint64_t *)memcpy(&wide, value, bytes));
    } else {
        show(self, name, "[");
        for (size_t i = 0; i < bytes; i++)
            text_print(&self->words, "%s%02x", i == 0 ? "" : " ", ((const unsigned char *)value)[i]);
        text_print(&self->words, "]");
    }
}

static void show_status(line *self, const char *name, cl_int status) {
    static const char *const stages[] = {"CL_COMPLETE", "CL_RUNNING", "CL_SUBMITTED", "CL_QUEUED"};
    show(self, name, "%s", status >= CL_COMPLETE && status <= CL_QUEUED ? stages[status] : oclet_cl_code_name(status));
}

static bool is_string(const char *value, size_t bytes) {
    size_t length = 0;
    while (length < bytes && value[length] >= ' ')
        length++;
    return bytes > sizeof(uint64_t) && length == bytes - 1 && value[length] == '\0';
}

static void show_answer(line *self, const char *name, cl_uint property, const void *value, size_t bytes) {
    if (property == CL_EVENT_COMMAND_EXECUTION_STATUS)
        show_status(self, name, *(const cl_int *)value);
    else if (is_string(value, bytes))
        show_text(self, name, value);
    else
        show_value(self, name, value, bytes);
}

static void show_kernel(line *self, const char *name, cl_kernel kernel) {
    char function[128];
    show_address(self, name, (uintptr_t)kernel);
    if (driver_calls.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof function, function, NULL) == CL_SUCCESS)
        text_print(&self->words, " (%s)", function);
}

// The forms of calls.def. Some read a neighbouring parameter, by the name that it has there.
#define SHOW_UNSHOWN(name)
#define SHOW_CODE(name) (self->code = (name))
#define SHOW_ADDRESS(name) show_address(self, #name, (uintptr_t)(name))
#define SHOW_NUMBER(name) show(self, #name, "%" PRIu64, (uint64_t)(name))
#define SHOW_HEX(name) show(self, #name, "0x%" PRIx64, (uint64_t)(name))
#define SHOW_TEXT(name) show_text(self, #name, name)
#define SHOW_KERNEL(name) show_kernel(self, #name, name)
#define SHOW_STATUS(name) show_status(self, #name, name)
#define SHOW_SIZES(name) show_sizes(self, #name, name, count)
#define SHOW_THREE_SIZES(name) show_sizes(self, #name, name, 3)
#define SHOW_PART(name) show_sizes(self, #name, name, sizeof(cl_buffer_region) / sizeof(size_t))
#define SHOW_EVENT_LIST(name) show_events(self, #name, name, wait_count)
#define SHOW_VALUE(name) show_value(self, #name, name, value_bytes)
#define SHOW_FORMAT(name)                                                                                              \
    show(self, #name, "{0x%x, 0x%x}", (name)->image_channel_order, (name)->image_channel_data_type)
#define SHOW_IMAGE(name)                                                                                               \
    show(self, #name, "{0x%x, %zu x %zu x %zu, %zu layers}", (name)->image_type, (name)->image_width,                  \
         (name)->image_height, (name)->image_depth, (name)->image_array_size)
#define IF_WRITTEN(name, statement) (self->has_results && (name) ? (statement) : (void)0)
#define SHOW_FOUND(name) IF_WRITTEN(name, show(self, #name, "%" PRIu64, (uint64_t) * (name)))
#define SHOW_NEW_EVENT(name) IF_WRITTEN(name, show_address(self, #name, (uintptr_t) * (name)))
#define SHOW_ANSWER(name)                                                                                              \
    IF_WRITTEN(name, show_answer(self, #name, property, name, bytes ? MIN(*bytes, capacity) : capacity))

#define SHOW_A(form, type, name)                                                                                       \
    SHOW_##form(name);                                                                                                 \
    SHOW_B
#define SHOW_B(form, type, name)                                                                                       \
    SHOW_##form(name);                                                                                                 \
    SHOW_A
#define SHOW_A_END
#define SHOW_B_END

static line begin_line(const char *call, bool has_results) {
    line begun = {.separator = "", .has_results = has_results};
    text_print(&begun.words, "%s(", call);
    return begun;
}

static void end_line(line *self, const char *result, const char *code) {
    log_write(OCLET_LOG_DEBUG, "%s)%s%s", text_string(&self->words), result, code);
    text_free(&self->words);
}

static void end_with_object(line *self, const void *object) {
    char result[32] = " = NULL";
    if (object)
        snprintf(result, sizeof result, " = 0x%" PRIxPTR, (uintptr_t)object);
    else if (self->code)
        snprintf(result, sizeof result, " = NULL, ");
    end_line(self, result, !object && self->code ? oclet_cl_code_name(*self->code) : "");
}

// By the kind of result.
#define SUCCEEDED_STATUS (result == CL_SUCCESS)
#define SUCCEEDED_OBJECT (result != NULL)
#define SUCCEEDED_NOTHING true
#define END_STATUS end_line(&after, " = ", oclet_cl_code_name(result))
#define END_OBJECT end_with_object(&after, result)
#define END_NOTHING end_line(&after, "", "")

#define CALL(name, version, habits, kind, type, parameters)                                                            \
    static void show_##name(line *self, PARAMETERS_OF(parameters)) {                                                   \
        FOR_EACH(SHOW, parameters)                                                                                     \
    }                                                                                                                  \
    static type CL_API_CALL logged_##name(PARAMETERS_OF(parameters)) {                                                 \
        if ((habits)&MAY_BLOCK) {                                                                                      \
            line before = begin_line(#name, false);                                                                    \
            show_##name(&before, ARGUMENTS_OF(parameters));                                                            \
            end_line(&before, " ...", "");                                                                             \
        }                                                                                                              \
        KEEP_##kind(type) driver_calls.name(ARGUMENTS_OF(parameters));                                                 \
        line after = begin_line(#name, SUCCEEDED_##kind);                                                              \
        show_##name(&after, ARGUMENTS_OF(parameters));                                                                 \
        END_##kind;                                                                                                    \
        RETURN_##kind;                                                                                                 \
    }
#include "driver/calls.def"
#undef CALL

const driver_table logged_calls = {
#define CALL(name, ...) logged_##name,
#include "driver/calls.def"
};
