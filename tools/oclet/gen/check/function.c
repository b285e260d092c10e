#include "function.h"

#include "base/util.h"

static const char *key_of(CXCursor declaration) {
    return keep_print("%zu", offset_of(declaration));
}

void function_enter(checked_program *program, CXCursor definition) {
    function *made = keep_memory(1, sizeof *made);
    *made = (function){program, definition, syntax_is_kernel(definition)};
    word_add(&program->function_numbers, key_of(definition), program->functions.count);
    APPEND(program->functions, made);
}

function *function_declared(const checked_program *program, CXCursor declaration) {
    CXCursor definition = clang_getCursorDefinition(declaration);
    const size_t *number =
        definition.kind == CXCursor_FunctionDecl ? word_find(program->function_numbers, key_of(definition)) : NULL;
    function *found = number ? program->functions.items[*number] : NULL;
    return found && clang_equalCursors(found->definition, definition) ? found : NULL;
}

bool function_returns_pointer(const function *self) {
    return type_is_pointer(clang_getCursorResultType(self->definition));
}

bool function_has_copy(const function *self) {
    return !self->is_beyond_clang &&
           (self->needs.check_count > 0 || self->needs.looks_up || function_returns_pointer(self));
}

void function_note_gap(function *self, CXCursor at, const char *what) {
    if (!self->needs.gap)
        self->needs.gap = keep_print("%s %s", place_of(at), what);
}

static void add_variable(needs *self, spanned variable) {
    for (size_t i = 0; i < self->variables.count; i++)
        if (self->variables.items[i].id == variable.id)
            return;
    APPEND(self->variables, variable);
}

// The counts are only compared with earlier ones, so a call counts once, however much it does.
void function_add_needs(function *self, const needs *more) {
    needs *own = &self->needs;
    own->check_count += more->check_count > 0;
    own->collective_count += more->collective_count > 0;
    own->has_barrier |= more->has_barrier;
    own->has_sub_groups |= more->has_sub_groups;
    own->looks_up |= more->looks_up;
    own->kept_spaces |= more->kept_spaces;
    for (size_t i = 0; i < more->variables.count; i++)
        add_variable(own, more->variables.items[i]);
    own->gap = own->gap ? own->gap : more->gap;
    for (size_t i = 0; i < COUNT_OF(own->sink_bytes); i++)
        own->sink_bytes[i] = MAX(own->sink_bytes[i], more->sink_bytes[i]);
}

const char *function_add_local(function *self, const char *type) {
    const char *name = keep_print("_oclet_t%zu", self->local_count++);
    text_print(&self->locals, "%s %s; ", type, name);
    return name;
}

static origin origin_numbered(size_t number) {
    return keep_print("&_oclet_o%zu", number);
}

origin function_add_origin(function *self) {
    text_print(&self->locals, "_oclet_origin _oclet_o%zu = {0}; ", self->local_count);
    return origin_numbered(self->local_count++);
}

static enum CXChildVisitResult survey(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    function *self = data;
    if (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_ParmDecl)
        word_add(&self->names, name_of(cursor), 0);
    if (cursor.kind == CXCursor_UnaryOperator && operator_of(&self->program->source, cursor) == OPERATOR_ADDRESS) {
        CXCursor variable = variable_named(strip(last_child(cursor)));
        if (!clang_Cursor_isNull(variable))
            word_add(&self->escaped, key_of(variable), 0);
    }
    return CXChildVisit_Recurse;
}

void function_survey(function *self) {
    clang_visitChildren(self->definition, survey, self);
}

static origin origin_kept_for(function *self, const char *key) {
    const size_t *number = word_find(self->origins, key);
    if (number)
        return origin_numbered(*number);
    word_add(&self->origins, key, self->local_count);
    return function_add_origin(self);
}

origin function_origin_of(function *self, CXCursor variable) {
    CXType type = type_of(variable);
    bool is_followed = variable.kind == CXCursor_ParmDecl ? type_has_origin(type)
                       : variable.kind == CXCursor_VarDecl
                           ? type.kind == CXType_Pointer && type_space(type) == SPACE_PRIVATE
                           : false;
    return is_followed && !word_find(self->escaped, key_of(variable)) ? origin_kept_for(self, key_of(variable)) : NULL;
}

// Its size and its id, or NULL if the first is not known.
static const char *measure(function *self, CXCursor variable, const char *description) {
    checked_program *program = self->program;
    CXType type = type_of(variable), element = type;
    while (type_is_array(element))
        element = clang_getArrayElementType(element);
    long long bytes = clang_Type_getSizeOf(type);
    if (bytes <= 0)
        return NULL;
    if (word_add(&program->variable_numbers, key_of(variable), program->variables.count))
        APPEND(program->variables,
               (check_variable){description, (uint64_t)bytes, (uint64_t)clang_Type_getSizeOf(element)});
    size_t id = ORIGIN_FIRST_VARIABLE + *word_find(program->variable_numbers, key_of(variable));
    add_variable(&self->needs, (spanned){id, type_space(type)});
    return keep_print("%lld, %zu", bytes, id);
}

const char *function_span_of(function *self, CXCursor variable) {
    CXType type = type_of(variable);
    const char *space = space_name(type_space(type)), *name = name_of(variable);
    const char *measures =
        measure(self, variable, keep_print("the %s %s %s", space, type_is_array(type) ? "array" : "variable", name));
    return measures ? keep_print("_oclet_address_%s(&%s), %s", space, name, measures) : NULL;
}

origin function_span_string(function *self, CXCursor string) {
    origin made = function_add_origin(self);
    function_wrap(self, string,
                  keep_print("(*(__typeof__(&%s))_oclet_string(", reading_text_of(&self->program->source, string)),
                  keep_print(", %s, %s))", made, measure(self, string, "a string")));
    return made;
}

size_t function_add_site(function *self, CXCursor at, check_site site) {
    site.place = place_of(at);
    site.function = site.function ? site.function : "";
    APPEND(self->program->sites, site);
    self->needs.check_count++;
    return self->program->sites.count;
}

void function_wrap(function *self, CXCursor expression, const char *before, const char *after) {
    edits_wrap(&self->edits, start_of(expression), reading_end_of(&self->program->source, expression), before, after);
}

// Not if it has no name, if a variable has taken its name, or if a star cannot simply be put after it.
static bool can_be_written(const function *self, const char *spelling, address_space space) {
    if (strpbrk(spelling, "([") || (space != SPACE_PRIVATE && !strstr(spelling, keep_print("__%s", space_name(space)))))
        return false;
    for (char *word = strtok(keep_print("%s", spelling), " *"); word; word = strtok(NULL, " *"))
        if (word_find(self->names, word))
            return false;
    return true;
}

static const char *spell_pointer_to(const function *self, CXType type, address_space space, const char *operators,
                                    CXCursor example) {
    const char *spelling = keep_string(clang_getTypeSpelling(type));
    if (can_be_written(self, spelling, space))
        return keep_print("%s *", spelling);
    return keep_print("__typeof__(%s(%s))", operators, reading_text_of(&self->program->source, example));
}

const char *function_spell_address(const function *self, CXCursor lvalue) {
    return spell_pointer_to(self, clang_getCursorType(lvalue), type_space(type_of(lvalue)), "&", lvalue);
}

const char *function_spell_pointer(const function *self, CXCursor pointer) {
    CXType type = clang_getCursorType(pointer);
    return spell_pointer_to(self, type_pointee(type), type_pointee_space(type), "0 + ", pointer);
}

bool function_check(function *self, const access *made, wrapping *call) {
    CXType element = clang_getCanonicalType(made->element);
    long long element_bytes = clang_Type_getSizeOf(element);
    if (!made->from || element_bytes <= 0 || element.kind == CXType_Void || element.kind == CXType_OCLEvent)
        return false;
    size_t bytes = (size_t)element_bytes * MAX(made->count, 1);
    size_t *sink_bytes = &self->needs.sink_bytes[made->space == SPACE_GENERIC ? SPACE_GLOBAL : made->space];
    *sink_bytes = MAX(*sink_bytes, bytes);
    size_t alignment = (size_t)clang_Type_getAlignOf(element) * (made->count == 3 ? 4 : MAX(made->count, 1));
    self->program->sink_alignment = MAX(self->program->sink_alignment, alignment); // a vector's, for vloada_half
    size_t site = function_add_site(self, made->at, (check_site){.verb = made->verb, .bytes = bytes});
    call->before = keep_print("((%s)_oclet_at_%s(_oclet_s, ", made->pointer_type, space_name(made->space));
    call->after = keep_print(", %s, %zu, %d, %zu))", made->from, bytes, made->verb != VERB_READS, site);
    return true;
}

void function_check_pointer(function *self, CXCursor at, CXCursor pointer, origin from, site_verb verb) {
    CXType type = clang_getCursorType(strip(pointer));
    const access made = {
        at, function_spell_pointer(self, strip(pointer)), type_pointee_space(type), type_pointee(type), 1, verb, from};
    wrapping call;
    if (function_check(self, &made, &call))
        function_wrap(self, pointer, call.before, call.after);
}

void function_check_lane(function *self, CXCursor at, CXCursor vector, CXCursor index, site_verb verb) {
    checked_program *program = self->program;
    uint64_t lanes = (uint64_t)clang_getNumElements(type_of(vector));
    size_t id = ORIGIN_FIRST_VARIABLE + program->variables.count;
    APPEND(program->variables, (check_variable){"a vector", lanes, 1});
    size_t site = function_add_site(self, at, (check_site){.verb = verb, .bytes = 1});
    function_wrap(self, index, "_oclet_subscript(_oclet_s, (",
                  keep_print("), %u, %zu, %zu)", (unsigned)lanes, site, id));
}

void function_pass_origin(function *self, CXCursor pointer, address_space space, origin to, origin from) {
    function_wrap(self, strip(pointer), keep_print("_oclet_pass_%s((", space_name(space)),
                  keep_print("), %s, %s)", to, from ? from : ANY_ORIGIN));
}
