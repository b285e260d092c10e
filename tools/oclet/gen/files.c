#include "files.h"

#include "base/error.h"
#include "base/os_file.h"
#include "base/util.h"

#include <string.h>

static bool are_one_file(const char *first, const char *second) {
    os_file_info a, b;
    return strcmp(first, second) == 0 ||
           (os_file_describe(first, &a) && os_file_describe(second, &b) && memcmp(a.id, b.id, sizeof a.id) == 0);
}

static oclet_status check_is_no_input(const bundle *inputs, const char *path) {
    for (size_t i = 0; i < inputs->files.count; i++)
        if (inputs->files.items[i].is_on_disk && are_one_file(inputs->files.items[i].origin, path))
            return FAIL_INVALID("%s is a part of the program, and would be overwritten", path);
    return OCLET_OK;
}

// As GCC spells it for make.
static const char *escape(const char *path) {
    text out = {0};
    for (const char *at = path; *at; at++) {
        bool leads_to_space = *at == '\\' && strspn(at + strspn(at, "\\"), " \t") > 0;
        text_print(&out, "%s%c", *at == '$' ? "$" : leads_to_space || strchr(" \t#", *at) ? "\\" : "", *at);
    }
    return keep_text(&out);
}

// Each included file has an empty rule too, so that make carries on when one has been deleted.
static const char *write_rules(const bundle *inputs, const char *target) {
    text rule = {0}, empty_rules = {0};
    for (size_t i = 0; i < inputs->files.count; i++) {
        if (!inputs->files.items[i].is_on_disk)
            continue;
        const char *path = escape(inputs->files.items[i].origin);
        text_print(&rule, " \\\n  %s", path);
        if (i > 0)
            text_print(&empty_rules, "%s:\n", path);
    }
    return keep_print("%s:%s\n%s", escape(target), keep_text(&rule), keep_text(&empty_rules));
}

static oclet_status replace(const char *path, const char *contents) {
    int reason = os_file_replace(path, contents, strlen(contents), OS_FILE_KEPT);
    return reason == 0 ? OCLET_OK : FAIL(OCLET_ERROR_IO, "cannot write %s: %s", path, strerror(reason));
}

oclet_status files_write(const bundle *inputs, const char *contents, const char *path, const char *depfile_path) {
    TRY(check_is_no_input(inputs, path));
    if (depfile_path) {
        TRY(check_is_no_input(inputs, depfile_path));
        if (are_one_file(path, depfile_path))
            return FAIL_INVALID("%s cannot be both the header and the depfile", path);
        TRY(replace(depfile_path, write_rules(inputs, path)));
    }
    return replace(path, contents);
}
