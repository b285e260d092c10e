/* Drivers report a parameter's type only by name. To learn what a name means without running anything, the source is
 * built again with one more kernel for each name (probe.cl), which carries an answer of three numbers:
 *
 *     1 + size % SIZE_BASE
 *     a code, or a scalar's oclet_type, + size / SIZE_BASE * CODE_BASE
 *     a vector's lanes, ENUM_LANES, or 1 + an image's kind
 *
 * They are the bounds of an array that the kernel's parameter points to, which the driver prints in the type's name.
 * Drivers that are known to allow it give them as the kernel's required work-group size instead, which speaks for each
 * device. Some of those keep it in 16 bits, and other drivers refuse to build so large a group. */
#include "program/probe.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "base/text.h"
#include "driver/query.h"
#include "program/compile.h"
#include "program/kernel.h"
#include "program/signature.h"

#include <oclet/image.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STRUCT_CODE = OCLET_DOUBLE + 1, ARRAY_CODE, SAMPLER_CODE, IMAGE_CODE, UNKNOWN_CODE, CODE_BASE };
enum { SIZE_BASE = 1 << 15, ENUM_LANES = 17 };
enum { MAX_BUILDS = 10 }; // a name that does not compile is found in the log, or else by halving

typedef enum answer_place { IN_GROUP_SIZE, IN_TYPE_NAME } answer_place;

// NVIDIA's assembler rejects a kernel with a required size unless it has a parameter and a body.
static const char *const answer_macros[] = {
    [IN_GROUP_SIZE] =
        "__attribute__((reqd_work_group_size(x, y, z))) void name(__global int *oclet_p) { *oclet_p = 0; }",
    [IN_TYPE_NAME] = "void name(__global char (*oclet_p)[x][y][z]) {}",
};

// A type that turns out to be an array is asked about again, for its elements.
typedef struct question {
    oclet_parameter *parameter;
    unsigned depth;     // how many arrays have been looked into
    size_t array_bytes; // the size of the outermost
} question;

typedef struct probe {
    oclet_program *program;
    const probe_scope *scope;
    question *questions; // like ones are together
    size_t count, capacity;
    unsigned depth; // of this round's questions
    unsigned builds_left;
    answer_place place;
} probe;

static const char name_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

static bool is_probeable(const oclet_parameter *parameter) {
    const char *name = parameter->type_name;
    for (const char *letter = name; *letter; letter++)
        if (!strchr(name_letters, *letter) && !strchr(" :<,>", *letter)) // the rest are for C++
            return false;
    if (parameter->kind == OCLET_PARAMETER_IMAGE)
        return *name && !signature_names_an_image(name);
    return (parameter->kind == OCLET_PARAMETER_VALUE || parameter_is_pointer(parameter)) &&
           parameter->element_bytes == 0 && *name && strcmp(name, "void") != 0;
}

static int compare_questions(const void *a, const void *b) {
    const oclet_parameter *first = ((const question *)a)->parameter, *second = ((const question *)b)->parameter;
    int order = strcmp(first->type_name, second->type_name);
    return order ? order : parameter_is_pointer(first) - parameter_is_pointer(second);
}

static oclet_status collect(probe *self) {
    for (size_t k = 0; k < self->program->kernel_count; k++) {
        const oclet_signature *signature = &self->program->kernels[k].signature;
        if (self->scope->objects && self->scope->kernel_homes[k] != self->scope->object_index)
            continue;
        for (size_t i = 0; i < signature->parameter_count; i++) {
            if (!is_probeable(&signature->parameters[i]))
                continue;
            TRY(MEMORY_RESERVE(self->questions, self->capacity, self->count + 1));
            self->questions[self->count++] = (question){(oclet_parameter *)&signature->parameters[i]};
        }
    }
    if (self->count > 0)
        qsort(self->questions, self->count, sizeof(question), compare_questions);
    return OCLET_OK;
}

// The first question after `index` that is about another type, or `end`.
static size_t next_type(const probe *self, size_t index, size_t end) {
    size_t next = index + 1;
    while (next < end && compare_questions(&self->questions[index], &self->questions[next]) == 0)
        next++;
    return next;
}

static cl_int rename_type(oclet_parameter *parameter, const char *name) {
    char *copy = memory_duplicate_string(name);
    if (!copy)
        return CL_OUT_OF_HOST_MEMORY;
    free((void *)parameter->type_name);
    parameter->type_name = copy;
    return CL_SUCCESS;
}

static void set_elements(const question *asked, oclet_type type, size_t bytes) {
    oclet_parameter *parameter = asked->parameter;
    parameter->type = type;
    parameter->element_bytes = bytes;
    if (asked->depth > 0)
        parameter->array_length = MAX(parameter->array_length, 1) * (asked->array_bytes / bytes);
}

// An answer that makes no sense, such as zeros, leaves the type unresolved.
static cl_int apply(const size_t answer[3], question *asked) {
    oclet_parameter *parameter = asked->parameter;
    size_t code = answer[1] % CODE_BASE, bytes = answer[1] / CODE_BASE * SIZE_BASE + answer[0] - 1;
    if (code == IMAGE_CODE && answer[2] > OCLET_IMAGE_1D && answer[2] <= OCLET_IMAGE_1D_BUFFER + 1)
        return rename_type(parameter, oclet_image_kind_name((oclet_image_kind)(answer[2] - 1)));
    if (code == SAMPLER_CODE) {
        parameter->kind = OCLET_PARAMETER_SAMPLER;
        return rename_type(parameter, "sampler_t");
    }
    if (answer[0] == 0 || bytes == 0)
        return CL_SUCCESS;
    bool is_enum = answer[2] == ENUM_LANES;
    oclet_type number = oclet_type_vector((oclet_type)code, is_enum ? 1 : (unsigned)answer[2]);
    if (code == ARRAY_CODE) {
        asked->array_bytes = MAX(asked->array_bytes, bytes);
        asked->depth++;
    } else if (code == STRUCT_CODE) {
        set_elements(asked, OCLET_STRUCT, bytes);
    } else if (oclet_type_size(number) == bytes) {
        set_elements(asked, number, bytes);
        parameter->is_enum = is_enum;
    }
    return CL_SUCCESS;
}

// Leaves zeros if the devices disagree.
static cl_int read_group_size(const probe *self, cl_kernel kernel, size_t answer[3]) {
    cl_int code = CL_SUCCESS;
    for (size_t i = 0; code == CL_SUCCESS && i < self->program->target_count; i++) {
        size_t size[3] = {0};
        code = QUERY(((query_subject){QUERY_GROUP, kernel, self->program->target_handles[i]}),
                     CL_KERNEL_COMPILE_WORK_GROUP_SIZE, size);
        if (i > 0 && memcmp(answer, size, sizeof size) != 0)
            memset(size, 0, sizeof size);
        memcpy(answer, size, sizeof size);
    }
    return code;
}

static cl_int read_type_name(cl_kernel kernel, size_t answer[3]) {
    char *name;
    cl_int code = query_string((query_subject){QUERY_PARAMETER, kernel}, CL_KERNEL_ARG_TYPE_NAME, &name);
    if (code != CL_SUCCESS)
        return code;
    char *bound = name;
    for (size_t i = 0; i < 3 && (bound = strchr(bound, '[')); i++) {
        answer[i] = strtoul(bound + 1, &bound, 10);
        if (*bound != ']') // a compiler may print the expression, and not its value
            memset(answer, 0, 3 * sizeof *answer);
    }
    free(name);
    return CL_SUCCESS;
}

static cl_int read_answer(const probe *self, cl_program built, size_t index, size_t answer[3]) {
    char name[40];
    snprintf(name, sizeof name, "oclet_probe_%zu", index);
    cl_int code;
    cl_kernel kernel = DRIVER(clCreateKernel)(built, name, &code);
    if (!kernel)
        return code;
    code = self->place == IN_GROUP_SIZE ? read_group_size(self, kernel, answer) : read_type_name(kernel, answer);
    DRIVER(clReleaseKernel)(kernel);
    return code;
}

// This fails for a source that needs its inline functions to be inlined.
static bool build_quickly(const probe *self, const char *kernels, cl_program *built) {
    stage unoptimised = *self->scope->staged;
    unoptimised.options = (text){0};
    text_print(&unoptimised.options, "%s -cl-opt-disable", self->scope->staged->options.data);
    cl_program made = NULL;
    bool succeeded =
        !unoptimised.options.failed && compile_staged(self->program, &unoptimised, kernels, false, &made) == CL_SUCCESS;
    if (succeeded)
        *built = made;
    else if (made)
        DRIVER(clReleaseProgram)(made);
    text_free(&unoptimised.options);
    return succeeded;
}

static cl_int build(const probe *self, const char *kernels, cl_program *built) {
    const probe_scope *scope = self->scope;
    if (!scope->objects && context_of(self->program)->quirks.optimising_is_slow && build_quickly(self, kernels, built))
        return CL_SUCCESS;
    cl_int code = compile_staged(self->program, scope->staged, kernels, scope->objects, built);
    if (code != CL_SUCCESS || !scope->objects)
        return code;
    cl_program original = scope->objects[scope->object_index], replacement = *built;
    scope->objects[scope->object_index] = replacement;
    code = compile_link(self->program, scope->objects, scope->object_count, built);
    scope->objects[scope->object_index] = original;
    DRIVER(clReleaseProgram)(replacement);
    return code;
}

// Compilers quote the type that they object to, such as an incomplete struct. Such questions move to the end of the
// range; returns where they start.
static size_t set_aside_blamed(const probe *self, cl_program failed, size_t first, size_t end) {
    char *log;
    if (query_string((query_subject){QUERY_BUILD, failed, self->program->target_handles[0]}, CL_PROGRAM_BUILD_LOG,
                     &log))
        return end;
    size_t kept = first;
    for (size_t i = first; i < end;) {
        char quoted[48];
        snprintf(quoted, sizeof quoted, "type 'oclet_type_%zu'", i);
        for (size_t stop = next_type(self, i, end); i < stop; i++) {
            question each = self->questions[i];
            if (strstr(log, quoted))
                continue;
            self->questions[i] = self->questions[kept];
            self->questions[kept++] = each;
        }
    }
    free(log);
    return kept;
}

static void write_question(const question *asked, size_t index, text *out) {
    const oclet_parameter *parameter = asked->parameter;
    for (const char *word = parameter->type_name; *word; word += *word != '\0') {
        int length = (int)strspn(word, name_letters);
        if (length > 0 && *word > '9')
            text_print(out, "#undef %.*s\n", length, word);
        word += length;
    }
    text_print(out, "typedef ");
    for (unsigned i = 0; i < asked->depth; i++)
        text_print(out, "OCLET_ELEMENT(");
    text_print(out, "%s", parameter->type_name);
    for (unsigned i = 0; i < asked->depth; i++)
        text_print(out, ")");
    text_print(out, " oclet_type_%zu;\n", index);
    if (parameter->kind == OCLET_PARAMETER_IMAGE)
        text_print(out, "OCLET_PROBE_IMAGE(oclet_probe_%zu, oclet_type_%zu, %s)\n", index, index,
                   signature_access_name(parameter->access));
    else
        text_print(out, "OCLET_PROBE_%s(oclet_probe_%zu, oclet_type_%zu)\n",
                   parameter_is_pointer(parameter) ? "POINTEE" : "VALUE", index, index);
}

// A source may have given the types' names other meanings, as in `#define float3 float4`.
static void write_probes(const probe *self, size_t first, size_t end, text *out) {
    text_print(out, "\n\n#undef bool\n");
    for (oclet_type scalar = OCLET_CHAR; scalar <= OCLET_DOUBLE; scalar++)
        for (unsigned lanes = 1; lanes <= 16; lanes++)
            if (oclet_type_vector(scalar, lanes) != OCLET_STRUCT)
                text_print(out, "#undef %s\n", oclet_type_name(oclet_type_vector(scalar, lanes)));
#define SHARE(constant) text_print(out, "#define OCLET_" #constant " %d\n", constant)
    SHARE(STRUCT_CODE);
    SHARE(ARRAY_CODE);
    SHARE(SAMPLER_CODE);
    SHARE(IMAGE_CODE);
    SHARE(UNKNOWN_CODE);
    SHARE(CODE_BASE);
    SHARE(SIZE_BASE);
    SHARE(ENUM_LANES);
#undef SHARE
    text_print(out, "#define OCLET_ANSWER(name, x, y, z) __kernel %s\n%s", answer_macros[self->place],
               embedded_text("program/probe.cl"));
    for (size_t i = first; i < end; i = next_type(self, i, end))
        write_question(&self->questions[i], i, out);
}

static cl_int build_and_read(probe *self, size_t first, size_t end, size_t *blameless_end) {
    text kernels = {0};
    write_probes(self, first, end, &kernels);
    cl_program built = NULL;
    self->builds_left--;
    cl_int code = kernels.failed ? CL_OUT_OF_HOST_MEMORY : build(self, kernels.data, &built);
    *blameless_end = built && code != CL_SUCCESS ? set_aside_blamed(self, built, first, end) : end;
    for (size_t i = first; code == CL_SUCCESS && i < end;) {
        size_t answer[3] = {0};
        code = read_answer(self, built, i, answer);
        for (size_t stop = next_type(self, i, end); code == CL_SUCCESS && i < stop; i++)
            code = apply(answer, &self->questions[i]);
    }
    if (built)
        DRIVER(clReleaseProgram)(built);
    text_free(&kernels);
    return code;
}

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_BUILDS deep
static oclet_status resolve(probe *self, size_t first, size_t end) {
    if (first == end || self->builds_left == 0)
        return OCLET_OK;
    size_t blameless_end;
    cl_int code = build_and_read(self, first, end, &blameless_end);
    if (code == CL_SUCCESS)
        return OCLET_OK;
    if (error_status_of_code(code) != OCLET_ERROR_BUILD)
        return error_from_driver(code, "cannot resolve the parameter types of %s", NAME_OF(self->program));
    if (blameless_end < end)
        return resolve(self, first, blameless_end);

    size_t middle = next_type(self, first, end);
    if (middle == end)
        return OCLET_OK;
    for (size_t next; (next = next_type(self, middle, end)) <= first + (end - first) / 2;)
        middle = next;
    TRY(resolve(self, first, middle));
    return resolve(self, middle, end);
}

// Keeps the questions that found an array.
static void start_next_round(probe *self) {
    size_t kept = 0;
    self->depth++;
    for (size_t i = 0; i < self->count; i++) {
        const oclet_parameter *parameter = self->questions[i].parameter;
        if (self->questions[i].depth == self->depth)
            self->questions[kept++] = self->questions[i];
        else if (is_probeable(parameter))
            LOG(OCLET_LOG_INFO, "arguments of type %s will not be checked", parameter->type_name);
    }
    self->count = kept;
}

oclet_status probe_resolve_types(oclet_program *program, const probe_scope *scope) {
    probe self = {.program = program, .scope = scope, .builds_left = MAX_BUILDS, .place = IN_GROUP_SIZE};
    bool layouts_agree = true;
    for (size_t i = 0; i < program->target_count; i++) {
        if (!program_target(program, i)->quirks.builds_any_required_group)
            self.place = IN_TYPE_NAME;
        layouts_agree &= program_target(program, i)->info.address_bits == program_target(program, 0)->info.address_bits;
    }
    if (self.place == IN_TYPE_NAME && !layouts_agree) // one name cannot speak for them all
        return OCLET_OK;
    oclet_status status = collect(&self);
    while (status == OCLET_OK && self.count > 0) {
        status = resolve(&self, 0, self.count);
        start_next_round(&self);
    }
    free(self.questions);
    return status;
}
