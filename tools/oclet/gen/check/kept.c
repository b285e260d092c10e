#include "kept.h"

bool kept_may_be_in(CXCursor lvalue) {
    address_space space = type_space(type_of(lvalue));
    return variable_named(lvalue).kind == CXCursor_ParmDecl || space == SPACE_PRIVATE || space == SPACE_GENERIC;
}

static address_space target_of(CXCursor pointer) {
    return type_pointee_space(clang_getCursorType(pointer));
}

// The start of a call, which the pointer and its origin are to follow.
static const char *start_keeping(function *self, address_space space) {
    self->needs.kept_spaces |= 1U << space;
    self->needs.check_count++; // it needs the state
    return keep_print("_oclet_keep_%s(_oclet_s, ", space_name(space));
}

void kept_note(function *self, CXCursor pointer, origin from) {
    if (from && strcmp(from, NO_ORIGIN) != 0)
        function_wrap(self, pointer, keep_print("%s(", start_keeping(self, target_of(pointer))),
                      keep_print("), %s)", from));
}

void kept_expect_parameters(function *self) {
    for (int i = 0; i < clang_Cursor_getNumArguments(self->definition); i++) {
        CXCursor parameter = clang_Cursor_getArgument(self->definition, (unsigned)i);
        if (type_is_pointer(type_of(parameter)) && !function_origin_of(self, parameter))
            start_keeping(self, target_of(parameter));
    }
}

const char *kept_note_parameter(function *self, CXCursor parameter, origin from) {
    return keep_print("%s%s, %s); ", start_keeping(self, target_of(parameter)), name_of(parameter), from);
}

// The origin is found before the pointer moves, and is noted after.
origin kept_step(function *self, CXCursor step, CXCursor lvalue) {
    const char *space = space_name(target_of(lvalue));
    const char *pointer = target_of(lvalue) == SPACE_GENERIC ? "void *" : keep_print("__%s void *", space);
    const char *place = function_add_local(self, keep_print("%s*", pointer)),
               *value = function_add_local(self, pointer);
    origin found = function_add_origin(self);
    self->needs.looks_up = true;
    function_wrap(self, lvalue, keep_print("(*(%s = (%s*)&(", place, pointer),
                  keep_print("), _oclet_find_%s(_oclet_s, *%s, %s, true), (__typeof__(&(%s)))%s))", space, place, found,
                             reading_text_of(&self->program->source, lvalue), place));
    function_wrap(self, step, keep_print("(%s = (%s)(", value, pointer),
                  keep_print("), %s*%s, %s), (%s)%s)", start_keeping(self, target_of(lvalue)), place, found,
                             function_spell_pointer(self, lvalue), value));
    return found;
}

// Only arguments and local variables are sure to be among the regions.
origin kept_look_up(function *self, CXCursor pointer, bool was_kept) {
    address_space space = target_of(pointer);
    bool is_listed = space == SPACE_LOCAL || (space == SPACE_GLOBAL && !self->program->has_global_variables);
    if (!was_kept && !is_listed)
        function_note_gap(self, pointer, keep_print("has a %s pointer that cannot be traced", space_name(space)));
    if (!was_kept && space == SPACE_PRIVATE)
        return NULL;
    origin found = function_add_origin(self);
    self->needs.looks_up = true;
    function_wrap(
        self, pointer,
        keep_print("((%s)_oclet_find_%s(_oclet_s, ", function_spell_pointer(self, pointer), space_name(space)),
        keep_print(", %s, %d))", found, was_kept));
    return found;
}
