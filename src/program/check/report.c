#include "program/check/report.h"

#include "memory/image_format.h"
#include "program/check/twin.h"

#include <inttypes.h>

static void print_item(const checked_range *range, uint64_t item, text *out) {
    text_print(out, "work-item %s", range->rank > 1 ? "(" : "");
    for (unsigned d = 0; d < range->rank; item /= range->size[d++])
        text_print(out, "%s%" PRIu64, d > 0 ? ", " : "", range->offset[d] + item % range->size[d]);
    text_print(out, "%s", range->rank > 1 ? ")" : "");
}

static int64_t element_at(int64_t offset, int64_t element_bytes) {
    return offset / element_bytes - (offset % element_bytes < 0);
}

// A pointer that has been looked up, and is far from everything, may have any offset at all.
static void print_elements(int64_t offset, uint64_t bytes, uint64_t element_bytes, text *out) {
    int64_t unit = (int64_t)MAX(element_bytes, 1), end;
    if (__builtin_add_overflow(offset, (int64_t)bytes - 1, &end))
        end = offset;
    int64_t first = element_at(offset, unit), last = element_at(end, unit);
    if (first == last)
        text_print(out, "element %" PRId64 " of ", first);
    else
        text_print(out, "elements %" PRId64 " to %" PRId64 " of ", first, last);
}

static void print_variable_fault(const check_site *site, const check_variable *variable, int64_t offset, text *out) {
    print_elements(offset, site->bytes, variable->element_bytes, out);
    text_print(out, "%s, but it has %" PRIu64, variable->description,
               variable->bytes / MAX(variable->element_bytes, 1));
}

static void print_argument_fault(const check_site *site, const char *argument, const given_argument *given,
                                 int64_t offset, text *out) {
    static const char *const axes[] = {[SITE_X] = "column", "row", "slice", "layer"};
    uint64_t bytes = given->bound & ~BOUND_IS_READ_ONLY;
    if (site->kind == SITE_PIXEL_KIND) {
        static const char *const endings[] = {[PIXELS_UNKNOWN] = "", "f", "i", "ui"};
        text_print(out, "%s with %s, but %s has the format %s, which takes %s_image%s", argument, site->function,
                   given->name.text, FORMAT_NAME(given->format), site->verb == VERB_READS ? "read" : "write",
                   endings[given->image_bound.s[3]]);
    } else if (site->kind != SITE_MEMORY) {
        text_print(out, "%s %" PRId64 " of %s, but %s has %u", axes[site->kind], offset, argument, given->name.text,
                   (unsigned)given->image_bound.s[site->axis]);
    } else {
        print_elements(offset, site->bytes, given->element_bytes, out);
        text_print(out, "%s, but %s ", argument, given->name.text);
        if (site->verb != VERB_READS && given->bound & BOUND_IS_READ_ONLY)
            text_print(out, "is read-only");
        else if (given->is_null)
            text_print(out, "is null");
        else
            text_print(out, "has %" PRIu64, bytes / MAX(given->element_bytes, 1));
    }
}

void report_fault(const oclet_kernel *kernel, const checked_range *range, const given_argument *arguments,
                  const struct bad_index *fault, text *out) {
    static const char *const verbs[] = {"reads", "writes", "updates"};
    const rewriting *known = &kernel_program(kernel)->twin->rewriting;
    const oclet_signature *signature = &kernel->signature;
    size_t site_index = (size_t)fault->axis - 1, parameter = (size_t)fault->table - 1;
    size_t variable = (size_t)fault->table - ORIGIN_FIRST_VARIABLE;
    if (site_index >= known->site_count) {
        text_print(out, "%s: something that could not be checked has overwritten the log of faults", signature->name);
        return;
    }
    const check_site *site = &known->sites[site_index];
    text_print(out, "%s: %s: ", site->place, signature->name);
    print_item(range, fault->item, out);
    text_print(out, " %s ", verbs[site->verb]);
    if (parameter < signature->parameter_count) {
        text argument = {0};
        text_print(&argument, "argument %zu (%s)", parameter + 1, signature->parameters[parameter].name);
        print_argument_fault(site, text_string(&argument), &arguments[parameter], fault->index, out);
        text_free(&argument);
    } else if (variable < known->variable_count) {
        print_variable_fault(site, &known->variables[variable], fault->index, out);
    } else {
        text_print(out, "through a pointer that is null, or was never set");
    }
}
