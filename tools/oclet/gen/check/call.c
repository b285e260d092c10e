// NOLINTBEGIN(misc-no-recursion): as deep as the calls, and OpenCL has no recursion
#include "built_in.h"
#include "kept.h"
#include "visit.h"

static origin call_own(function *self, CXCursor call, function *callee, const origin *origins) {
    function_add_needs(self, &callee->needs);
    if (!function_has_copy(callee))
        return NULL;
    int count = clang_Cursor_getNumArguments(call);
    text more = {0};
    text_print(&more, "%s_oclet_s", count > 0 ? ", " : "");
    for (int i = 0; i < count; i++)
        if (type_has_origin(type_of(clang_Cursor_getArgument(callee->definition, (unsigned)i))))
            text_print(&more, ", %s", origins[i] ? origins[i] : ANY_ORIGIN);
    origin result = function_returns_pointer(callee) ? function_add_origin(self) : NULL;
    if (result)
        text_print(&more, ", %s", result);
    self->needs.check_count++; // its copy takes the state, so this one needs that too
    edits_wrap(&self->edits, start_of(strip(children_of(call).items[0])),
               reading_end_of(&self->program->source, call) - 1, CHECKED_FUNCTION_PREFIX, keep_text(&more));
    return result;
}

origin visit_call(function *self, CXCursor call, bool wants_origin) {
    CXCursor declaration = clang_getCursorReferenced(call);
    function *callee = function_declared(self->program, declaration);
    if (callee) {
        callee->is_called = true;
        visit_function(callee);
    }
    bool takes_origins = callee ? function_has_copy(callee) : !built_in_is_harmless(name_of(declaration));
    size_t count = (size_t)clang_Cursor_getNumArguments(call);
    origin *origins = keep_memory(count, sizeof *origins);
    for (unsigned i = 0; i < count; i++) {
        CXCursor argument = clang_Cursor_getArgument(call, i);
        if (takes_origins && type_has_origin(type_of(argument)))
            origins[i] = visit_pointer(self, argument);
        else
            visit_value(self, argument);
    }
    if (callee && !callee->is_beyond_clang)
        return call_own(self, call, callee, origins);
    if (callee)
        function_add_needs(self, &callee->needs);
    else
        built_in_check(self, call, name_of(declaration), origins);
    return wants_origin ? kept_look_up(self, call, false) : NULL;
}
// NOLINTEND(misc-no-recursion)
