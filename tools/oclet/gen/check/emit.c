#include "emit.h"

#include "kept.h"

#include "base/embedded.h"
#include "base/util.h"

#include <inttypes.h>

// The log's own code is shared with the algorithms, whose programs have it already, under these names.
static void write_checks(const rewriting_request *request, bool has_global_variables, text *out) {
    static const char *const shared[] = {"fault_note", "fault_note_index", "bad_index"};
    text all = {0};
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        text_print(&all, "#define %s _oclet_checks_%s\n", shared[i], shared[i]);
    text_print(&all, "#define INLINE OCLET_CHECK_INLINE\n%s", embedded_text("memory/fault.cl"));
    const char *log_code = keep_text(&all), *checks = embedded_text("program/check/checks.cl");
    text_print(
        out,
        "#pragma clang diagnostic ignored \"-Weverything\"\n%s#define OCLET_IS_CPU %d\n#define OCLET_HAS_GENERIC %d\n"
        "#define OCLET_HAS_GLOBAL_VARIABLES %d\n#define OCLET_BOUND_IS_READ_ONLY %#" PRIx64 "UL\n%s%s%s",
        request->preamble, request->is_cpu, request->dialect == DIALECT_GENERIC, has_global_variables,
        (uint64_t)BOUND_IS_READ_ONLY, checks, log_code, embedded_text("program/check/report.cl"));
    for (const char *name = log_code; (name = strstr(name, "#define "));) {
        name += strlen("#define ");
        text_print(out, "#undef %.*s\n", (int)strcspn(name, " "), name);
    }
}

// A compiler that knew a sink to hold nothing could take a read of it for impossible, and drop the fault.
static void write_sink(const checked_program *program, address_space space, size_t bytes, text *out) {
    text_print(out, "__%s uchar _oclet_%s_sink[%zu] __attribute__((aligned(%zu)))%s; ", space_name(space),
               space_name(space), bytes, MAX(program->sink_alignment, 1), space != SPACE_LOCAL ? " = {0}" : "");
}

static cursor_list parameters_of(CXCursor declaration) {
    cursor_list parameters = {0};
    for (int i = 0; i < clang_Cursor_getNumArguments(declaration); i++)
        APPEND(parameters, clang_Cursor_getArgument(declaration, (unsigned)i));
    return parameters;
}

// A copy writes to the state, so it loses the attributes that promise it writes nothing. It also loses the words that
// are `unwanted`.
static void write_without(const char *unwanted, const reading *source, size_t start, size_t end, text *out) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    for (size_t at = start, length, attribute_end = 0; at < end; at += length) {
        const char *word = source->bare + at;
        length = MAX(strspn(word, letters), 1);
        if (text_has_word("__attribute__ __attribute", word, length))
            attribute_end = reading_find(source, reading_find(source, at, '(') + 1, ')');
        if (!text_has_word(at < attribute_end ? "const pure __const __const__ __pure__" : unwanted, word, length))
            text_append(out, source->text + at, length);
    }
}

// A copy is larger than its original, so it may not be inlined where that is. It must then not be `inline`, which would
// leave it undefined. Nor may it be `static`: the compiler would move the address of a local array into it, which PoCL
// relocates only within the kernel.
static void write_specifiers(const reading *source, size_t start, size_t end, text *out) {
    if (strstr(keep_print("%.*s", (int)(end - start), source->bare + start), "always_inline"))
        text_print(out, "OCLET_STATIC inline ");
    write_without("static extern inline __inline __inline__", source, start, end, out);
}

// Of those that have an origin. `spaces` has a bit for each space, and the generic one stands for all.
static size_t count_variables(const needs *all, unsigned spaces) {
    size_t count = 0;
    for (size_t i = 0; i < all->variables.count; i++)
        count += (spaces & (1U << all->variables.items[i].space | 1U << SPACE_GENERIC)) != 0;
    return count;
}

// All that comes before the function's body, with a new name and more parameters.
static void write_heading(const function *self, bool as_kernel, text *out) {
    CXCursor declaration = self->definition;
    const reading *source = &self->program->source;
    size_t start = start_of(declaration), name = offset_of(declaration);
    size_t opening = (size_t)(strchr(source->bare + name, '(') - source->bare);
    size_t closing = reading_find(source, opening + 1, ')');
    const cursor_list parameters = parameters_of(declaration);
    if (as_kernel)
        text_append(out, source->text + start, name - start);
    else if (self->is_kernel)
        text_print(out, "void ");
    else
        write_specifiers(source, start, name, out);
    text_print(out, "%s", as_kernel ? CHECKED_KERNEL_PREFIX : CHECKED_FUNCTION_PREFIX);
    text_append(out, source->text + name, (parameters.count > 0 ? closing : opening + 1) - name);
    text_print(out, "%s%s", parameters.count > 0 ? ", " : "",
               as_kernel ? "__global uint *_oclet_log, ulong4 _oclet_numbering" : "__private _oclet_state *_oclet_s");
    for (size_t i = 0; i < parameters.count; i++) {
        CXType type = type_of(parameters.items[i]);
        if (type_has_origin(type) && as_kernel)
            text_print(out, ", %s _oclet_bound%zu", type_is_image(type) ? "uint4" : "ulong", i);
        else if (type_has_origin(type))
            text_print(out, ", __private const _oclet_origin *_oclet_from%zu", i);
    }
    text_print(out, "%s", function_returns_pointer(self) ? ", __private _oclet_origin *_oclet_result" : "");
    write_without("", source, closing, start_of(last_child(declaration)), out);
}

// The arguments of _oclet_argument after the first.
static const char *describe_argument(CXCursor parameter, size_t index) {
    CXType type = clang_getCursorType(parameter);
    const char *name = name_of(parameter);
    return keep_print("%s, _oclet_bound%zu, %zu",
                      *name ? keep_print("_oclet_address_%s(%s)", space_name(type_pointee_space(type)), name) : "0",
                      index, index + 1);
}

static const char *enter_region(address_space space, const char *span) {
    return keep_print(" _oclet_enter(_oclet_s, _oclet_space_%s, %s);", space_name(space), span);
}

// Local variables are entered as they are declared, which adds to the edits.
static void write_regions(function *self, text *out) {
    const cursor_list parameters = parameters_of(self->definition);
    size_t count = 1 + count_variables(&self->needs, self->needs.kept_spaces); // those enter themselves
    text entries = {0};
    for (size_t i = 0; i < parameters.count; i++) {
        CXType type = clang_getCursorType(parameters.items[i]);
        if (type_is_pointer(type)) {
            text_print(&entries, "%s",
                       enter_region(type_pointee_space(type), describe_argument(parameters.items[i], i)));
            count++;
        }
    }
    for (size_t i = 0; i < self->shared.count; i++) {
        cursor_list declared = children_of(self->shared.items[i]);
        for (size_t k = 0; k < declared.count; k++) {
            CXCursor variable = declared.items[k];
            bool is_shared = variable.kind == CXCursor_VarDecl && type_space(type_of(variable)) == SPACE_LOCAL;
            const char *span = is_shared ? function_span_of(self, variable) : NULL;
            if (span) {
                function_wrap(self, self->shared.items[i], "", enter_region(SPACE_LOCAL, span));
                count++;
            }
        }
    }
    text_print(
        out, "_oclet_region _oclet_regions[%zu]; _oclet_s->regions = _oclet_regions; _oclet_s->has_regions = true;%s ",
        count, keep_text(&entries));
}

static void write_state(function *self, text *out) {
    text_print(out,
               "_oclet_state _oclet_own = {true, %d}; __private _oclet_state *_oclet_s = &_oclet_own; "
               "_oclet_s->global_sink = (__global char *)_oclet_log + %d; ",
               self->needs.has_barrier, GLOBAL_SINK_OFFSET);
    for (address_space space = SPACE_LOCAL; space <= SPACE_PRIVATE; space++) {
        size_t bytes = self->needs.sink_bytes[space];
        const char *name = space_name(space);
        if (bytes > 0 && space != SPACE_CONSTANT)
            write_sink(self->program, space, bytes, out);
        if (bytes > 0)
            text_print(out, "_oclet_s->%s_sink = (__%s void *)_oclet_%s_sink; ", name, name, name);
    }
    if (self->needs.looks_up)
        write_regions(self, out);
}

// Where declarations can be added. A pragma on arithmetic must stay first in its block, but one on a loop next to that.
static size_t find_first_place(const reading *source, CXCursor body) {
    size_t first = start_of(body) + 1;
    for (const char *at = source->text + first; at += strspn(at, " \n"), *at == '#' || starts_with(at, "_Pragma");) {
        const char *pragma = keep_print("%.*s", (int)strcspn(at, *at == '#' ? "\n" : ")") + 1, at);
        at += strlen(pragma);
        if (!starts_with(pragma, "#line") && (strstr(pragma, "FP_CONTRACT") || strstr(pragma, "clang fp")))
            first = (size_t)(at - source->text);
    }
    return first;
}

static void write_definition(function *self, bool as_kernel, text *out) {
    const reading *source = &self->program->source;
    const cursor_list parameters = parameters_of(self->definition);
    text taking = {0}, keeping = {0};
    for (size_t i = 0; i < parameters.count; i++) {
        CXCursor parameter = parameters.items[i];
        origin own = function_origin_of(self, parameter);
        if (!own && type_is_pointer(type_of(parameter))) {
            own = function_add_origin(self);
            text_print(&keeping, "%s", kept_note_parameter(self, parameter, own));
        }
        if (own && as_kernel && type_is_image(type_of(parameter)))
            text_print(&taking, "_oclet_image(%s, _oclet_bound%zu, %zu); ", own, i, i + 1);
        else if (own && as_kernel)
            text_print(&taking, "_oclet_argument(%s, %s); ", own, describe_argument(parameter, i));
        else if (own)
            text_print(&taking, "*%s = *_oclet_from%zu; ", own, i);
    }
    CXCursor body = last_child(self->definition);
    size_t first = find_first_place(source, body);
    bool checks_private =
        self->needs.sink_bytes[SPACE_PRIVATE] > 0 || count_variables(&self->needs, 1U << SPACE_PRIVATE) > 0;
    if (as_kernel && checks_private && !self->needs.has_sub_groups)
        text_print(out, "OCLET_UNVECTORISED "); // which would change the size of sub-groups
    write_heading(self, as_kernel, out);
    text_append(out, source->text + start_of(body), first - start_of(body));
    text_print(out, "const _oclet_origin _oclet_none = {0}, _oclet_any = {0, ~(size_t)0, ~(size_t)0}; %s%s",
               text_string(&self->locals), keep_text(&taking));
    if (as_kernel)
        write_state(self, out);
    const char *name = name_of(self->definition);
    text_print(out, "%s\n#define __func__ \"%s\"\n#define __FUNCTION__ __func__\n", keep_text(&keeping), name);
    edits_apply(self->edits, source->text, first, reading_end_of(source, body) - 1, out);
    text_print(out, "%s%s%s}\n#undef __func__\n#undef __FUNCTION__\n", self->is_kernel ? "_oclet_end:; " : "",
               as_kernel && self->needs.has_barrier ? "OCLET_LAST_BARRIER; " : "",
               as_kernel ? "_oclet_report(_oclet_s, _oclet_log, _oclet_numbering); " : "");
}

// Adds the checked forms of one declaration of a function, and says whether the original is still needed.
static bool write_function(function *self, CXCursor declaration, text *out) {
    bool is_definition = clang_isCursorDefinition(declaration);
    if (function_has_copy(self) && self->is_called && is_definition) {
        write_definition(self, false, out);
    } else if (function_has_copy(self) && self->is_called) {
        write_heading(self, false, out);
        text_print(out, "; ");
    }
    if (!self->is_kernel || self->is_beyond_clang || !is_definition)
        return true;
    write_definition(self, true, out);
    return self->is_called;
}

const char *emit_program(checked_program *program, cursor_list declarations, const rewriting_request *request) {
    const reading *source = &program->source;
    text out = {0};
    write_checks(request, program->has_global_variables, &out);
    size_t constant_bytes = 0, done = source->start;
    for (size_t i = 0; i < program->functions.count; i++)
        constant_bytes = MAX(constant_bytes, program->functions.items[i]->needs.sink_bytes[SPACE_CONSTANT]);
    if (constant_bytes > 0)
        write_sink(program, SPACE_CONSTANT, constant_bytes, &out);
    for (size_t i = 0; i < declarations.count; i++) {
        CXCursor declaration = declarations.items[i];
        function *each = function_declared(program, declaration);
        if (!each || start_of(declaration) < done)
            continue;
        text_append(&out, source->text + done, start_of(declaration) - done);
        done = write_function(each, declaration, &out) ? start_of(declaration) : reading_end_of(source, declaration);
    }
    text_print(&out, "%s", source->text + done);
    return keep_text(&out);
}
