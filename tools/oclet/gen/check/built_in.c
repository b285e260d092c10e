#include "built_in.h"

#include "base/util.h"

#include <stdlib.h>

typedef struct built_in_call {
    function *caller;
    CXCursor whole;
    const char *name;
    const origin *origins;
    unsigned count;
} built_in_call;

static bool is_one_of(const char *name, const char *words) {
    return text_has_word(words, name, strlen(name));
}

bool built_in_is_harmless(const char *name) {
    return is_one_of(name, "printf prefetch wait_group_events to_global to_local to_private get_fence "
                           "__builtin_prefetch __builtin_assume_aligned");
}

static CXCursor argument_of(const built_in_call *self, unsigned index) {
    return clang_Cursor_getArgument(self->whole, index);
}

static size_t end_of(const built_in_call *self, CXCursor cursor) {
    return reading_end_of(&self->caller->program->source, cursor);
}

// Replaces all from the start of the call up to that argument.
static void replace_start(const built_in_call *self, unsigned index, const char *inserted) {
    edits_replace(&self->caller->edits, start_of(self->whole), start_of(argument_of(self, index)), inserted);
}

static void insert_after(const built_in_call *self, CXCursor cursor, const char *inserted) {
    function_wrap(self->caller, cursor, "", inserted);
}

static void check_pointees(const built_in_call *self, site_verb verb) {
    for (unsigned i = 0; i < self->count; i++)
        if (self->origins[i] && type_is_pointer(type_of(strip(argument_of(self, i)))))
            function_check_pointer(self->caller, self->whole, argument_of(self, i), self->origins[i], verb);
}

// vload4(i, p) becomes vload4(0, CHECK((size_t)(i) * 4 + (p))).
static void check_vector_access(const built_in_call *self, site_verb verb) {
    const char *digits = strpbrk(self->name, "123456789");
    size_t lanes = digits ? strtoul(digits, NULL, 10) : 1,
           stride = lanes == 3 && strstr(self->name, "a_half") ? 4 : lanes;
    CXCursor offset = argument_of(self, self->count - 2), pointer = argument_of(self, self->count - 1);
    CXCursor typed = type_pointee(type_of(strip(pointer))).kind == CXType_Void ? pointer : strip(pointer);
    CXType type = clang_getCursorType(typed);
    const access made = {self->whole,
                         function_spell_pointer(self->caller, typed),
                         type_pointee_space(type),
                         type_pointee(type),
                         lanes,
                         verb,
                         self->origins[self->count - 1]};
    wrapping call;
    if (!function_check(self->caller, &made, &call))
        return;
    function_wrap(self->caller, offset, keep_print("0, %s(size_t)(", call.before), keep_print(") * %zu +", stride));
    edits_replace(&self->caller->edits, end_of(self, offset), start_of(pointer), " ");
    function_wrap(self->caller, pointer, keep_print("(%s)(", made.pointer_type), keep_print(")%s", call.after));
}

// The arguments are kept in variables, and then the copy is made with a count of 0 if either end does not fit. The
// whole group has the same arguments, so all its items agree.
static void check_copy(const built_in_call *self) {
    unsigned kept_count = self->count - 1; // all but the event
    const char *kept[4] = {[3] = "1"}, *types[2];
    text test = {0};
    for (unsigned i = 0; i < kept_count; i++) {
        CXCursor argument = strip(argument_of(self, i));
        const char *space = i < 2 ? space_name(type_pointee_space(clang_getCursorType(argument))) : NULL;
        kept[i] = function_add_local(self->caller, space ? keep_print("const __%s void *", space) : "size_t");
        function_wrap(self->caller, argument_of(self, i), keep_print("%s = (", kept[i]), ")");
    }
    for (unsigned i = 0; i < 2; i++) {
        CXCursor pointer = strip(argument_of(self, i));
        address_space space = type_pointee_space(clang_getCursorType(pointer));
        size_t bytes = (size_t)clang_Type_getSizeOf(type_pointee(type_of(argument_of(self, i))));
        size_t site = function_add_site(self->caller, self->whole,
                                        (check_site){.verb = i == 0 ? VERB_WRITES : VERB_READS, .bytes = bytes});
        types[i] = function_spell_pointer(self->caller, pointer);
        text_print(&test, "%s_oclet_run_fits(_oclet_s, %s, _oclet_address_%s(%s), %s, %s, %zu, %d, %zu)",
                   i > 0 ? " && " : "", self->origins[i] ? self->origins[i] : ANY_ORIGIN, space_name(space), kept[i],
                   kept[2], space == SPACE_GLOBAL ? kept[3] : "1", bytes, i == 0, site);
    }
    insert_after(self, argument_of(self, kept_count - 1),
                 keep_print(", %s((%s)%s, (%s)%s, %s ? %s : 0%s", self->name, types[0], kept[0], types[1], kept[1],
                            keep_text(&test), kept[2], kept_count > 3 ? keep_print(", %s", kept[3]) : ""));
    replace_start(self, 0, "(");
    insert_after(self, self->whole, ")");
}

static void test_coordinates(const built_in_call *self, const char *at, site_verb verb, text *test) {
    const char *type = keep_string(clang_getTypeSpelling(type_of(strip(argument_of(self, 0)))));
    unsigned rank = (unsigned)(strstr(type, "image")[strlen("image")] - '0');
    unsigned count = rank + (strstr(type, "_array") != NULL);
    for (unsigned axis = 0; axis < count; axis++) {
        site_kind kind = axis < rank ? SITE_X + axis : SITE_LAYER;
        text_print(
            test, " && _oclet_within(_oclet_s, %s, %s%s, %u, %zu)", self->origins[0], at,
            count > 1 ? keep_print(".s%u", axis) : "", axis,
            function_add_site(self->caller, self->whole, (check_site){.kind = kind, .verb = verb, .axis = axis}));
    }
}

// A sampler says what lies outside an image, so only the accesses without one have their coordinates checked.
static void check_image_access(const built_in_call *self, site_verb verb) {
    const char *ending = strstr(self->name, "image") + strlen("image");
    pixel_kind kind = *ending == 'i' ? PIXELS_INT : *ending == 'u' ? PIXELS_UINT : PIXELS_FLOAT;
    const char *otherwise = verb == VERB_READS ? " : 0)" : " : (void)0)";
    text test = {0};
    text_print(&test, "_oclet_holds(_oclet_s, %s, %d, %zu)", self->origins[0], kind,
               function_add_site(self->caller, self->whole,
                                 (check_site){.kind = SITE_PIXEL_KIND, .verb = verb, .function = self->name}));
    if (self->count != (verb == VERB_READS ? 2 : 3)) {
        function_wrap(self->caller, self->whole, keep_print("(%s ? ", keep_text(&test)), otherwise);
        return;
    }
    CXCursor coordinates = argument_of(self, 1);
    long long lanes = clang_getNumElements(type_of(coordinates));
    const char *at = function_add_local(self->caller, lanes > 1 ? keep_print("int%lld", lanes) : "int");
    test_coordinates(self, at, verb, &test);
    function_wrap(
        self->caller, coordinates, keep_print("%s = (", at),
        keep_print("), %s ? %s(%s, %s", keep_text(&test), self->name, name_of(strip(argument_of(self, 0))), at));
    replace_start(self, 1, "(");
    insert_after(self, self->whole, otherwise);
}

static bool is_given_memory(const built_in_call *self) {
    for (unsigned i = 0; i < self->count; i++)
        if (type_is_pointer(type_of(argument_of(self, i))))
            return true;
    return false;
}

void built_in_check(function *self, CXCursor call, const char *name, const origin *origins) {
    const built_in_call made = {self, call, name, origins, (unsigned)clang_Cursor_getNumArguments(call)};
    bool is_collective = strstr(name, "barrier") || (strstr(name, "group") && !starts_with(name, "get_"));
    bool is_of_sub_groups = strstr(name, "sub_group");
    self->needs.collective_count += is_collective;
    self->needs.has_barrier |= is_collective && !is_of_sub_groups;
    self->needs.has_sub_groups |= is_of_sub_groups;
    if (starts_with(name, "atomic_") || starts_with(name, "atom_"))
        check_pointees(&made, starts_with(name, "atomic_load") ? VERB_READS : VERB_UPDATES);
    else if (is_one_of(name, "fract frexp lgamma_r modf remquo sincos"))
        check_pointees(&made, VERB_WRITES);
    else if ((starts_with(name, "vload") || starts_with(name, "vstore")) && made.count >= 2)
        check_vector_access(&made, starts_with(name, "vload") ? VERB_READS : VERB_WRITES);
    else if (is_one_of(name, "async_work_group_copy async_work_group_strided_copy"))
        check_copy(&made);
    else if ((starts_with(name, "read_image") || starts_with(name, "write_image")) && made.count >= 2 && origins[0])
        check_image_access(&made, starts_with(name, "read") ? VERB_READS : VERB_WRITES);
    else if (!built_in_is_harmless(name) && is_given_memory(&made))
        function_note_gap(self, call, keep_print("passes a pointer to %s", name));
}
