#include "sheet.h"

#include "formats.h"
#include "property.h"

#include <inttypes.h>
#include <string.h>

// Where the lines of one device go.
typedef struct column {
    json_t *section;
    size_t index, count;
} column;

static json_t *add_section(json_t *sections, const char *title) {
    json_t *section = json_object();
    json_object_set_new(sections, title, section);
    return section;
}

static json_t *add_row(column where, const char *label) {
    if (!json_object_get(where.section, label)) {
        json_t *row = json_array();
        for (size_t i = 0; i < where.count; i++)
            json_array_append_new(row, json_array());
        json_object_set_new(where.section, label, row);
    }
    return json_object_get(where.section, label);
}

OCLET_PRINTF(3, 4) static void add_line(column where, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments), *line = printable(g_strdelimit(text, "\n\t", ' '));
    va_end(arguments);
    json_array_append_new(json_array_get(add_row(where, label), where.index), json_string(line));
}

static void append_listed(GString *list, const char *item) {
    g_string_append_printf(list, "%s%s", list->len ? ", " : "", item);
}

static void add_features(column where, const oclet_device_info *info) {
    const struct {
        bool present;
        const char *name;
    } features[] = {
        {info->doubles, "doubles"},
        {info->halves, "halves"},
        {info->images, "images"},
        {info->svm, "SVM"},
        {info->gl_sharing, "OpenGL sharing"},
        {info->out_of_order, "out-of-order queues"},
        {info->byte_order == OCLET_BIG_ENDIAN, "big-endian"},
    };
    g_autoptr(GString) list = g_string_new("");
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (features[i].present)
            append_listed(list, features[i].name);
    if (list->len)
        add_line(where, "features", "%s", list->str);
}

static void add_summary(column where, const oclet_device_info *info, const json_t *entry) {
    add_line(where, "title", "%" JSON_INTEGER_FORMAT ": %s%s", json_integer_value(json_object_get(entry, "number")),
             info->name, json_is_true(json_object_get(entry, "default")) ? " (default)" : "");
    add_line(where, "type", "%s, %s", oclet_device_type_name(info->type), info->vendor);
    add_line(where, "platform", "%s, OpenCL %d.%d, driver %s", oclet_platform_get_info(info->platform)->name,
             info->version.major, info->version.minor, info->driver_version);
    add_line(where, "compute", "%u unit%s at %u MHz, groups of up to %zu", info->compute_units,
             plural(info->compute_units), info->clock_mhz, info->max_group_size);
    add_line(where, "memory", "%s%s, %s a buffer, %s local", BYTES_TEXT(info->memory_bytes),
             info->shares_memory ? " shared with the host" : "", BYTES_TEXT(info->max_allocation_bytes),
             BYTES_TEXT(info->local_memory_bytes));
    add_features(where, info);
    if (*info->uuid)
        add_line(where, "uuid", "%s", info->uuid);
    if (*info->bus_id)
        add_line(where, "bus", "%s", info->bus_id);
}

static void add_value(column where, const property *shown, const json_t *value) {
    const char *label = shown->name;
    uint64_t number = (uint64_t)json_integer_value(value);
    if (json_is_string(value))
        add_line(where, label, "%s", json_string_length(value) ? json_string_value(value) : "none");
    else if (json_is_object(value))
        add_line(where, label, "%s %s", json_string_value(json_object_get(value, "name")),
                 json_string_value(json_object_get(value, "version")));
    else if (json_is_boolean(value))
        add_line(where, label, "%s", json_is_true(value) ? "yes" : "no");
    else if (json_is_real(value))
        add_line(where, label, "%g", json_real_value(value));
    else if (!json_is_integer(value))
        add_line(where, label, "not reported");
    else if (shown->kind == AS_BYTES && number >= KIB)
        add_line(where, label, "%" PRIu64 " (%s)", number, BYTES_TEXT(number));
    else
        add_line(where, label, shown->kind == AS_CODE ? "0x%" PRIx64 : "%" PRIu64, number);
}

static void add_numbers(column where, const char *label, const json_t *numbers) {
    g_autofree char *list = json_dumps(numbers, JSON_EMBED);
    add_line(where, label, "%s", list);
}

static void add_property(column where, const property *shown, const json_t *value) {
    if (!json_is_array(value))
        add_value(where, shown, value);
    else if (json_array_size(value) == 0)
        add_line(where, shown->name, "none");
    else if (json_is_number(json_array_get(value, 0)))
        add_numbers(where, shown->name, value);
    else
        for (size_t i = 0; i < json_array_size(value); i++)
            add_value(where, shown, json_array_get(value, i));
}

// Such as "1d, 2d, 2d_array".
static char *join_kinds(const json_t *kinds) {
    GString *list = g_string_new("");
    for (size_t i = 0; i < json_array_size(kinds); i++) {
        append_listed(list, json_string_value(json_array_get(kinds, i)) + strlen("image"));
        g_string_truncate(list, list->len - strlen("_t"));
    }
    return g_string_free(list, false);
}

// Neighbouring uses that have the same kinds share a line.
static void add_format(column where, const json_t *format) {
    g_autofree char *label = g_strjoin(" ", json_string_value(json_object_get(format, "order")),
                                       json_string_value(json_object_get(format, "type")), NULL);
    g_autoptr(GString) uses = g_string_new("");
    for (const char *const *use = format_uses; *use; use++) {
        const json_t *kinds = json_object_get(format, *use);
        append_listed(uses, *use);
        if (use[1] && json_equal(kinds, json_object_get(format, use[1])))
            continue;
        g_autofree char *joined = join_kinds(kinds);
        if (*joined)
            add_line(where, label, "%s: %s", uses->str, joined);
        g_string_truncate(uses, 0);
    }
}

static void add_details(json_t *sections, const json_t *entries) {
    column where = {.count = json_array_size(entries)};
    const json_t *entry;
    for (const property *shown = properties; shown < properties + property_count; shown++) {
        if (!shown->kind)
            where.section = add_section(sections, shown->name);
        json_array_foreach(entries, where.index, entry) {
            const json_t *value = json_object_get(json_object_get(entry, "properties"), shown->name);
            if (value)
                add_property(where, shown, value);
        }
    }
    where.section = add_section(sections, "Entry points");
    json_array_foreach(entries, where.index, entry) {
        const json_t *missing = json_object_get(entry, "missing_entry_points");
        if (missing)
            add_property(where, &(property){.name = "missing"}, missing);
    }
    where.section = add_section(sections, "Image formats");
    json_array_foreach(entries, where.index, entry) {
        const json_t *formats = json_object_get(entry, "image_formats");
        for (size_t i = 0; i < json_array_size(formats); i++)
            add_format(where, json_array_get(formats, i));
    }
}

sheet sheet_make(const survey *found) {
    sheet self = {found->count, .summary = json_object(), .sections = json_object()};
    const json_t *entries = json_object_get(found->document, "devices");
    for (column where = {self.summary, 0, found->count}; where.index < found->count; where.index++)
        add_summary(where, oclet_device_get_info(found->devices[where.index]), json_array_get(entries, where.index));
    self.titles = json_incref(json_object_get(self.summary, "title"));
    json_object_del(self.summary, "title");
    add_details(self.sections, entries);
    return self;
}

void sheet_free(sheet *self) {
    json_decref(self->titles);
    json_decref(self->summary);
    json_decref(self->sections);
}
