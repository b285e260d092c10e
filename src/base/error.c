#include "base/error.h"

#include "base/log.h"
#include "base/os.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

// The message is the thread's os_thread_memory, so that it is freed with the thread.
static _Thread_local oclet_error last;
static _Thread_local size_t cause_offset;     // where the root cause starts in the message
static _Thread_local bool cause_was_read;     // by the user, who has then had the chance to deal with it
static _Thread_local const char *failed_kind; // of a constructor whose error the user has not read

static const char undescribed[] = "out of host memory while describing an error";

static const char *last_message(void) {
    const char *message = os_thread_memory();
    if (message)
        return message;
    return last.status == OCLET_OK ? "" : undescribed;
}

const oclet_error *error_last(void) {
    last.message = last_message();
    return &last;
}

const oclet_error *oclet_last_error(void) {
    cause_was_read = true;
    failed_kind = NULL;
    return error_last();
}

saved_error error_save(void) {
    saved_error saved = {last.status, last.cl_code, os_thread_memory(), cause_offset, cause_was_read, failed_kind};
    if (saved.message)
        os_set_thread_memory(NULL);
    last = (oclet_error){.message = ""};
    cause_offset = 0;
    cause_was_read = false;
    failed_kind = NULL;
    return saved;
}

void error_restore(saved_error saved) {
    free(error_save().message);
    if (saved.message && !os_set_thread_memory(saved.message))
        free(saved.message);
    last = (oclet_error){.status = saved.status, .cl_code = saved.cl_code};
    last.message = last_message();
    cause_offset = os_thread_memory() ? saved.cause_offset : 0;
    cause_was_read = saved.cause_was_read;
    failed_kind = saved.failed_kind;
}

oclet_status error_repeat(const saved_error *kept) {
    if (kept->status == OCLET_OK)
        return OCLET_OK;
    return oclet_set_error(kept->status, kept->cl_code, "%s",
                           kept->message ? kept->message : oclet_status_name(kept->status));
}

void oclet_clear_error(void) {
    error_restore((saved_error){0});
}

oclet_status oclet_set_error(oclet_status status, cl_int cl_code, const char *format, ...) {
    text message = {0};
    TEXT_PRINT_ARGUMENTS(&message, format);
    // Logged first: a log callback that calls the library cannot then overwrite this error.
    LOG(OCLET_LOG_ERROR, "%s", message.failed ? undescribed : text_string(&message));
    error_restore((saved_error){status, cl_code, text_take(&message), .failed_kind = failed_kind});
    return status;
}

oclet_status error_last_status(void) {
    return last.status != OCLET_OK ? last.status : OCLET_ERROR_INVALID;
}

oclet_status error_status_of_code(cl_int cl_code) {
    switch (cl_code) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
        return OCLET_ERROR_OUT_OF_MEMORY;
    case CL_COMPILER_NOT_AVAILABLE:
    case CL_LINKER_NOT_AVAILABLE:
    case CL_IMAGE_FORMAT_NOT_SUPPORTED:
    case CL_INVALID_QUEUE_PROPERTIES:
        return OCLET_ERROR_UNSUPPORTED;
    case CL_BUILD_PROGRAM_FAILURE:
    case CL_COMPILE_PROGRAM_FAILURE:
    case CL_LINK_PROGRAM_FAILURE:
    case CL_INVALID_BUILD_OPTIONS:
    case CL_INVALID_COMPILER_OPTIONS:
    case CL_INVALID_LINKER_OPTIONS:
        return OCLET_ERROR_BUILD;
    default:
        return OCLET_ERROR_DRIVER;
    }
}

oclet_status error_from_driver(cl_int cl_code, const char *format, ...) {
    text what = {0};
    TEXT_PRINT_ARGUMENTS(&what, format);
    oclet_status status = oclet_set_error(error_status_of_code(cl_code), cl_code, "%s: %s (%d)", text_string(&what),
                                          oclet_cl_code_name(cl_code), cl_code);
    text_free(&what);
    return status;
}

oclet_status error_add_context(const char *format, ...) {
    text context = {0};
    TEXT_PRINT_ARGUMENTS(&context, format);
    oclet_status status =
        oclet_set_error(error_last_status(), last.cl_code, "%s: %s", text_string(&context), last_message());
    text_free(&context);
    return status;
}

// Nothing tells a failed constructor's NULL from a field that was left out. So an error that the user has read is still
// quoted, but is not blamed.
oclet_status error_null_handle(const char *format, ...) {
    bool has_cause = last.status != OCLET_OK && last.status != OCLET_ERROR_TIMEOUT; // no constructor times out
    bool is_old = has_cause && cause_was_read, blames = has_cause && !is_old;
    text what = {0};
    TEXT_PRINT_ARGUMENTS(&what, format);
    text_print(&what, " is NULL%s",
               blames   ? ", after this error: "
               : is_old ? "; an earlier error, which may be unrelated: "
                        : "");

    // Only the root is carried on, so a long chain of calls does not make a long message.
    const char *cause = has_cause ? last_message() + (os_thread_memory() ? cause_offset : 0) : "";
    oclet_status status = oclet_set_error(blames ? last.status : OCLET_ERROR_INVALID,
                                          blames ? last.cl_code : CL_SUCCESS, "%s%s", text_string(&what), cause);
    if (has_cause && os_thread_memory())
        cause_offset = what.length;
    cause_was_read = is_old;
    text_free(&what);
    return status;
}

void *error_note_constructed(const char *kind, void *made) {
    if (!made)
        failed_kind = kind;
    return made;
}

oclet_status error_if_null_is_failure(const char *kind, const char *call, const char *field) {
    if (!failed_kind || strcmp(failed_kind, kind) != 0)
        return OCLET_OK;
    return error_null_handle("%s: %s (if you mean none, call oclet_clear_error first)", call, field);
}

oclet_status error_if_forked(void) {
    if (atomic_load_explicit(&os_forked, memory_order_relaxed))
        return FAIL(OCLET_ERROR_UNSUPPORTED, "OpenCL cannot be used after fork(), as the parent process had used it");
    return OCLET_OK;
}
