#include "kernels.h"

#include "names.h"
#include "types.h"

#include "base/error.h"
#include "base/util.h"

#include <ctype.h>
#include <string.h>

typedef struct parameter {
    const char *name, *declaration;
    const char *remark;   // what the declaration leaves unsaid, or NULL
    const char *argument; // its oclet_arg
    const char *checked;  // the name in a macro that refuses what C would only warn of, or NULL if C needs no help
} parameter;

typedef ARRAY(parameter) parameter_list;

static void as_object(parameter *self, const char *type, const char *kind) {
    self->declaration = keep_print("%s *%s", type, self->name);
    self->argument = keep_print("oclet_arg_make_(%s, OCLET_STRUCT, 0, %s)", kind, self->name);
    self->checked = keep_print("OCLET_POINTER_(%s, %s)", type, self->name);
}

static void as_local(parameter *self, bool in_bytes) {
    self->declaration = keep_print("size_t %s", self->name);
    self->remark = in_bytes ? "bytes of local memory" : "elements of local memory";
    self->argument = keep_print("OCLET_LOCAL%s(%s)", in_bytes ? "_BYTES" : "", self->name);
    self->checked = keep_print("OCLET_INTEGER_(%s)", self->name);
}

static const char *enumerator_of(oclet_type type) {
    char *name = keep_print("OCLET_%s", oclet_type_name(type));
    for (char *letter = name; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    return name;
}

static oclet_status as_pointer(header *into, CXCursor declaration, CXType element, parameter *self) {
    bool is_opaque = element.kind == CXType_Void || clang_Type_getSizeOf(element) < 0;
    if (address_space_of(element) == SPACE_LOCAL) {
        as_local(self, is_opaque);
        return OCLET_OK;
    }
    as_object(self, "oclet_buffer", "OCLET_ARG_OBJECT");
    self->argument = keep_print("oclet_buffer_arg_(%s)", self->name);
    if (is_opaque)
        return OCLET_OK;
    host_type mapped;
    TRY(types_map(into, element, declaration, &mapped));
    types_check_on_device(into, element);
    bool is_record = element.kind == CXType_Record;
    if (is_record || mapped.number != OCLET_STRUCT)
        self->declaration = keep_print("OCLET_BUFFER_OF_(%s, %s) %s", enumerator_of(mapped.number),
                                       is_record ? mapped.name : "void", self->name);
    bool only_reads = address_space_of(element) == SPACE_CONSTANT || clang_isConstQualifiedType(element);
    self->remark = keep_print("of %s%s%s", mapped.name, mapped.bounds, only_reads ? ", only read" : "");
    return OCLET_OK;
}

static oclet_status as_value(header *into, CXCursor declaration, CXType type, parameter *self) {
    host_type mapped;
    TRY(types_map(into, type, declaration, &mapped));
    types_check_on_device(into, type);
    bool is_half = mapped.number == OCLET_HALF; // the only kind that the launch has to convert
    if (is_half) {
        mapped = (host_type){"oclet_half_number_", "", OCLET_FLOAT};
        self->remark = "a float, to be rounded to a half";
        self->checked = keep_print("OCLET_HALF_NUMBER_(%s)", self->name);
    } else if (mapped.number >= OCLET_CHAR && mapped.number <= OCLET_ULONG) {
        self->checked = keep_print("OCLET_INTEGER_(%s)", self->name);
    }
    self->declaration = types_declare(mapped, self->name);
    self->argument = keep_print("%s, %s, sizeof %s, &%s)",
                                is_half ? "oclet_arg_copy_(OCLET_ARG_NUMBER" : "oclet_arg_make_(OCLET_ARG_VALUE",
                                enumerator_of(mapped.number), self->name, self->name);
    return OCLET_OK;
}

// Its name always gains an underscore, which keeps it clear of keywords and of the caller's macros, such as N.
static oclet_status map_parameter(header *into, CXCursor function, unsigned index, parameter *self) {
    CXCursor declaration = clang_Cursor_getArgument(function, index);
    const char *name = name_of(declaration);
    *self = (parameter){*name ? keep_print("%s_", name) : keep_print("unnamed%u", index + 1)};

    // The function's type has arrays as the pointers that they are.
    CXType type = clang_getArgType(clang_getCanonicalType(clang_getCursorType(function)), index);
    if (type.kind == CXType_Pointer)
        return as_pointer(into, declaration, clang_getPointeeType(type), self);
    if (type.kind >= CXType_OCLImage1dRO && type.kind <= CXType_OCLImage3dRW) {
        as_object(self, "oclet_image", "OCLET_ARG_OBJECT");
        self->remark = keep_string(clang_getTypeSpelling(type));
    } else if (type.kind == CXType_OCLSampler) {
        as_object(self, "oclet_sampler", "OCLET_ARG_OBJECT");
    } else if (type.kind == CXType_Pipe) {
        as_object(self, "struct _cl_mem", "OCLET_ARG_MEM");
        self->remark = "a pipe";
    } else {
        return as_value(into, declaration, type, self);
    }
    return OCLET_OK;
}

static void write_parameters(text *out, parameter_list parameters, const char *indent) {
    for (size_t i = 0; i < parameters.count; i++) {
        const parameter *each = &parameters.items[i];
        text_print(out, ",\n%s%s%s", indent, each->declaration,
                   each->remark ? keep_print(" /* %s */", each->remark) : "");
    }
}

static void write_function(header *self, const wrapped_kernel *kernel, parameter_list parameters) {
    text *out = &self->functions;
    text_print(out,
               "OCLET_NODISCARD static inline oclet_status %s(\n"
               "    oclet_queue *queue, const %s_kernels *kernels, oclet_range_ range",
               kernel->function, self->prefix);
    write_parameters(out, parameters, "    ");
    text_print(out, ") {\n");
    if (parameters.count > 0) {
        text_print(out, "    const oclet_arg args[] = {\n");
        for (size_t i = 0; i < parameters.count; i++)
            text_print(out, "        %s,\n", parameters.items[i].argument);
        text_print(out, "    };\n");
    }
    text_print(out, "    return oclet_launch(queue, kernels->%s, range, %s, %zu);\n}\n", kernel->member,
               parameters.count > 0 ? "args" : "NULL", parameters.count);
}

// The parameters after the last that needs a check are passed on as one, so that compound literals may stand there.
static void write_macro(header *self, const wrapped_kernel *kernel, parameter_list parameters) {
    size_t named = parameters.count;
    while (named > 0 && !parameters.items[named - 1].checked)
        named--;
    text *out = &self->functions;
    text_print(out, "#ifndef __cplusplus\n#define %s(queue, kernels, range", kernel->function);
    for (size_t i = 0; i < named; i++)
        text_print(out, ", %s", parameters.items[i].name);
    text_print(out,
               "%s) \\\n    %s(OCLET_POINTER_(oclet_queue, queue), OCLET_CONST_POINTER_(%s_kernels, kernels), \\\n"
               "        OCLET_CONST_POINTER_(oclet_launch_desc, range)",
               named < parameters.count ? ", ..." : "", kernel->function, self->prefix);
    for (size_t i = 0; i < named; i++) {
        const parameter *each = &parameters.items[i];
        text_print(out, ", \\\n        %s", each->checked ? each->checked : each->name);
    }
    text_print(out, "%s)\n#endif\n\n", named < parameters.count ? ", __VA_ARGS__" : "");
}

static void write_program(header *self, kernel_list kernels) {
    const char *type = keep_print("%s_kernels", self->prefix);
    text *out = &self->functions;
    text_print(
        out,
        "/* Release `program`, to which the kernels belong. After a failure it is NULL, and every launch fails. */\n"
        "typedef struct %s {\n    oclet_program *program;\n",
        type);
    for (size_t i = 0; i < kernels.count; i++)
        text_print(out, "    oclet_kernel *%s;\n", kernels.items[i].member);
    text_print(out,
               "} %s;\n\n/* Takes over a program that was built from %s_desc or from the same file, or NULL. */\n"
               "static inline %s %s_from(oclet_program *program) {\n"
               "    const oclet_program_desc desc = %s_desc();\n"
               "    program = oclet_wrapper_confirm_(program, desc.sources[desc.source_count - 1]);\n"
               "    const %s kernels = {\n        program,\n",
               type, type, type, type, type, type);
    for (size_t i = 0; i < kernels.count; i++)
        text_print(out, "        program ? oclet_program_kernel(program, \"%s\") : NULL,\n", kernels.items[i].name);
    text_print(out,
               "    };\n    return kernels;\n}\n\n"
               "static inline %s %s_build(oclet_context *context) {\n"
               "    const oclet_program_desc desc = %s_desc();\n"
               "    return %s_from(oclet_program_build(context, &desc));\n}\n\n",
               type, type, type, type);
}

static void write_member(text *out, const wrapped_kernel *kernel, parameter_list parameters) {
    text_print(out, "\n    void %s(\n        oclet_queue *queue, const typename oclet_base_::range_type &range",
               kernel->member);
    write_parameters(out, parameters, "        ");
    text_print(out, ") const {\n        oclet_base_::check(%s(queue, oclet_base_::kernels(), range.desc()",
               kernel->function);
    for (size_t i = 0; i < parameters.count; i++)
        text_print(out, ", %s", parameters.items[i].name);
    text_print(out, "));\n    }\n");
}

// It is a template, so it costs nothing unless oclet.hpp is included, and takes no name of its own.
static void write_class(header *self, kernel_list kernels, const parameter_list *parameters_of) {
    const char *type = keep_print("%s_kernels", self->prefix);
    text_print(&self->functions,
               "#ifdef __cplusplus\nextern \"C++\" {\n/* With <oclet/oclet.hpp>, this is oclet::program_of<%s>. */\n"
               "template <class oclet_base_> struct oclet_generated_<%s, oclet_base_> : oclet_base_ {\n"
               "    oclet_generated_() = default;\n"
               "    explicit oclet_generated_(oclet_context *context) : oclet_base_(%s_build(context)) {}\n"
               "    explicit oclet_generated_(oclet_program *built)\n"
               "        : oclet_base_(%s_from(static_cast<oclet_program *>(oclet_retain(built)))) {}\n",
               type, type, type, type);
    for (size_t k = 0; k < kernels.count; k++)
        write_member(&self->functions, &kernels.items[k], parameters_of[k]);
    text_print(&self->functions, "};\n}\n#endif\n\n");
}

oclet_status kernels_write(header *self, kernel_list kernels) {
    write_program(self, kernels);
    parameter_list *parameters_of = keep_memory(kernels.count, sizeof *parameters_of);
    for (size_t k = 0; k < kernels.count; k++) {
        const wrapped_kernel *kernel = &kernels.items[k];
        parameter_list parameters = {0};
        for (int i = 0; i < clang_Cursor_getNumArguments(kernel->declaration); i++) {
            parameter mapped;
            TRY(map_parameter(self, kernel->declaration, (unsigned)i, &mapped));
            APPEND(parameters, mapped);
        }
        write_function(self, kernel, parameters);
        write_macro(self, kernel, parameters);
        parameters_of[k] = parameters;
    }
    write_class(self, kernels, parameters_of);
    return OCLET_OK;
}

static void name_kernels(header *self, kernel_list kernels, word_table members) {
    static const char *const own_names[] = {"kernels", "kernels_build", "kernels_desc", "kernels_from"};
    for (size_t i = 0; i < COUNT_OF(own_names); i++)
        header_name(self, own_names[i]);
    for (size_t i = 0; i < kernels.count; i++) {
        wrapped_kernel *each = &kernels.items[i];
        each->function = header_name(self, each->name);
        each->member = strcmp(each->name, "program") == 0 ? names_take(&members, each->name)
                                                          : names_member(&members, self->prefix, each->name);
    }
}

oclet_status kernels_find(header *self, kernel_list *kernels) {
    *kernels = (kernel_list){0};
    word_table names = {0};
    for (size_t i = 0; i < self->tree->cursors.count; i++) {
        CXCursor cursor = self->tree->cursors.items[i];
        if (!syntax_is_kernel(cursor) || !(self->tree->skips_bodies || clang_isCursorDefinition(cursor)))
            continue;
        if (word_add(&names, name_of(cursor), kernels->count))
            APPEND(*kernels, (wrapped_kernel){.name = name_of(cursor)});
        kernels->items[*word_find(names, name_of(cursor))].declaration = cursor;
    }
    if (kernels->count == 0)
        return FAIL_INVALID("%s defines no kernel", self->tree->bundle->files.items[0].origin);
    name_kernels(self, *kernels, names);
    return OCLET_OK;
}
