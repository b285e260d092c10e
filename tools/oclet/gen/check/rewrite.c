#include "rewrite.h"

#include "emit.h"
#include "visit.h"

#include "base/file.h"
#include "base/os_file.h"
#include "base/util.h"

static cursor_list find_functions(checked_program *self) {
    cursor_list all = children_of(clang_getTranslationUnitCursor(self->source.unit)), declarations = {0};
    for (size_t i = 0; i < all.count; i++) {
        CXCursor each = all.items[i];
        if (each.kind != CXCursor_FunctionDecl || !clang_Location_isFromMainFile(clang_getCursorLocation(each)) ||
            offset_of(each) < self->source.start)
            continue;
        APPEND(declarations, each);
        if (clang_isCursorDefinition(each))
            function_enter(self, each);
    }
    return declarations;
}

// An error in a function's body leaves only that unchecked. Returns the first of any others.
static const char *assign_errors(checked_program *self) {
    const reading *source = &self->source;
    size_t next = 0;
    for (size_t i = 0; i < self->functions.count && next < source->errors.count; i++) {
        function *each = self->functions.items[i];
        CXCursor body = last_child(each->definition);
        size_t start = start_of(body), end = reading_end_of(source, body);
        for (const clang_error *error; next < source->errors.count &&
                                       (error = &source->errors.items[next])->offset >= start && error->offset < end;
             next++) {
            if (!each->is_beyond_clang)
                each->needs = (needs){.collective_count = 1, .gap = error->message};
            each->is_beyond_clang = true;
        }
    }
    return next < source->errors.count ? source->errors.items[next].message : NULL;
}

static rewriting describe(const checked_program *self, const char *code) {
    ARRAY(check_kernel) kernels = {0};
    size_t sink_bytes = 0;
    for (size_t i = 0; i < self->functions.count; i++) {
        const function *each = self->functions.items[i];
        sink_bytes = MAX(sink_bytes, each->needs.sink_bytes[SPACE_GLOBAL]);
        if (each->is_kernel)
            APPEND(kernels, (check_kernel){name_of(each->definition), !each->is_beyond_clang, each->needs.looks_up,
                                           each->needs.gap ? each->needs.gap : ""});
    }
    return (rewriting){"",
                       code,
                       sink_bytes,
                       kernels.items,
                       self->sites.items,
                       self->variables.items,
                       kernels.count,
                       self->sites.count,
                       self->variables.count};
}

static enum CXChildVisitResult find_global_variable(CXCursor cursor, CXCursor parent, CXClientData found) {
    (void)parent;
    *(bool *)found |= cursor.kind == CXCursor_VarDecl && type_space(type_of(cursor)) == SPACE_GLOBAL;
    return CXChildVisit_Recurse;
}

static rewriting rewrite(checked_program *self, const rewriting_request *request) {
    cursor_list declarations = find_functions(self);
    const char *obstacle = assign_errors(self);
    if (request->dialect != DIALECT_1_2)
        clang_visitChildren(clang_getTranslationUnitCursor(self->source.unit), find_global_variable,
                            &self->has_global_variables);
    // A kernel without checks runs in the original program, whose variables are not the twin's.
    if (self->has_global_variables && self->source.errors.count > 0)
        obstacle = self->source.errors.items[0].message;
    if (obstacle)
        return (rewriting){obstacle, ""};
    for (size_t i = 0; i < self->functions.count; i++) {
        visit_function(self->functions.items[i]);
        self->functions.items[i]->needs.has_barrier |= request->adds_barriers;
    }
    return describe(self, emit_program(self, declarations, request));
}

static rewriting answer(oclet_bytes bytes) {
    rewriting_request request;
    if (rewriting_request_read(&request, bytes) || strcmp(request.version, oclet_library_version()) != 0)
        return (rewriting){keep_print("oclet-gen is of version %s, and the library is not", oclet_library_version()),
                           ""};
    checked_program program = {0};
    rewriting made = reading_open(&program.source, &request) ? rewrite(&program, &request)
                                                             : (rewriting){"Clang could not read it", ""};
    for (size_t i = 0; i < program.functions.count; i++)
        text_free(&program.functions.items[i]->locals);
    reading_close(&program.source);
    return made;
}

oclet_status rewrite_file(const char *request_path, const char *rewriting_path) {
    text request = {0}, bytes = {0};
    oclet_status status = file_read(request_path, MAX_REWRITING_BYTES, &request);
    size_t length = request.length;
    const char *contents = keep_text(&request);
    TRY(status);
    const rewriting made = answer((oclet_bytes){contents, length});
    rewriting_write(&made, &bytes);
    length = bytes.length;
    return os_file_create(rewriting_path, keep_text(&bytes), length) == 0 ? OCLET_OK : OCLET_ERROR_IO;
}
