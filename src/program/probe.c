/* Drivers report a parameter's type only by name. To learn what a name means without running anything, the source is
 * built again with one more kernel for each name, whose required work-group size spells out the answer:
 * (size in bytes, 1 + its scalar oclet_type or STRUCT_CODE, lanes or ENUM_CODE). */
#include "program/probe.h"

#include "base/memory.h"
#include "base/text.h"
#include "driver/query.h"
#include "program/compile.h"
#include "program/kernel.h"
#include "program/signature.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    STRUCT_CODE = 13,
    ENUM_CODE = 17,
    MAX_BUILDS = 8, // a name that does not compile is found in the log, or else by halving
};

// Halves and doubles exist only under their extension, and a scalar half may be named even without it.
static const char preamble[] =
    "#define OCLET_IS(T, U) __builtin_types_compatible_p(T, U)\n"
    "#define OCLET_LANES(T, S) (OCLET_IS(T, S) + 2 * OCLET_IS(T, S##2) + 3 * OCLET_IS(T, S##3) + \\\n"
    "    4 * OCLET_IS(T, S##4) + 8 * OCLET_IS(T, S##8) + 16 * OCLET_IS(T, S##16))\n"
    "#ifdef cl_khr_fp16\n"
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    "#define OCLET_HALF_LANES(T) OCLET_LANES(T, half)\n"
    "#else\n"
    "#define OCLET_HALF_LANES(T) OCLET_IS(T, half)\n"
    "#endif\n"
    "#ifdef cl_khr_fp64\n"
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "#define OCLET_DOUBLE_LANES(T) OCLET_LANES(T, double)\n"
    "#else\n"
    "#define OCLET_DOUBLE_LANES(T) 0\n"
    "#endif\n"
    "#if __OPENCL_C_VERSION__ >= 200\n"
    "#define OCLET_ATOMIC_OR(T, S) (OCLET_LANES(T, S) | OCLET_IS(T, atomic_##S))\n"
    "#else\n"
    "#define OCLET_ATOMIC_OR(T, S) OCLET_LANES(T, S)\n"
    "#endif\n"
    // In the order of oclet_type.
    "#define OCLET_SUM(T, F) (F(1, OCLET_LANES(T, char) | OCLET_IS(T, signed char)) + \\\n"
    "    F(2, OCLET_LANES(T, uchar) | OCLET_IS(T, bool)) + F(3, OCLET_LANES(T, short)) + \\\n"
    "    F(4, OCLET_LANES(T, ushort)) + F(5, OCLET_ATOMIC_OR(T, int)) + F(6, OCLET_ATOMIC_OR(T, uint)) + \\\n"
    "    F(7, OCLET_LANES(T, long)) + F(8, OCLET_LANES(T, ulong)) + F(9, OCLET_HALF_LANES(T)) + \\\n"
    "    F(10, OCLET_ATOMIC_OR(T, float)) + F(11, OCLET_DOUBLE_LANES(T)))\n"
    "#define OCLET_SCALAR_IF(scalar, lanes) ((lanes) ? scalar : 0)\n"
    "#define OCLET_LANES_IF(scalar, lanes) (lanes)\n"
    // An enum is compatible with its integer type but, unlike that type, not with another enum.
    "enum oclet_probe_unsigned { oclet_probe_zero }; enum oclet_probe_signed { oclet_probe_negative = -1 };\n"
    "#define OCLET_IS_ENUM(T) (OCLET_IS(T, uint) > OCLET_IS(T, enum oclet_probe_unsigned) || \\\n"
    "    OCLET_IS(T, int) > OCLET_IS(T, enum oclet_probe_signed))\n"
    "#define OCLET_IS_STRUCT(T) (__builtin_classify_type(*(T *)0) / 2 == 6)\n"
    // NVIDIA's assembler rejects such a kernel unless it has a parameter and a body, and its atomics are structs.
    "#define OCLET_PROBE(name, T) __kernel __attribute__((reqd_work_group_size(sizeof(T), \\\n"
    "    OCLET_IS_STRUCT(T) && !OCLET_SUM(T, OCLET_LANES_IF) ? 13 : 1 + OCLET_SUM(T, OCLET_SCALAR_IF), \\\n"
    "    OCLET_IS_ENUM(T) ? 17 : OCLET_SUM(T, OCLET_LANES_IF) + !OCLET_SUM(T, OCLET_LANES_IF)))) \\\n"
    "    void name(__global int *oclet_out) { *oclet_out = 0; }\n";

typedef struct probe {
    oclet_program *program;
    const probe_scope *scope;
    oclet_parameter **unresolved; // sorted by type name
    size_t count, capacity;
    unsigned builds_left;
} probe;

static bool is_probeable(const oclet_parameter *parameter) {
    static const char name_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_ ";
    const char *name = parameter->type_name;
    return (parameter->kind == OCLET_PARAMETER_VALUE || parameter_is_pointer(parameter)) &&
           parameter->element_bytes == 0 && *name && name[strspn(name, name_letters)] == '\0' &&
           strcmp(name, "void") != 0;
}

static int compare_type_names(const void *a, const void *b) {
    return strcmp((*(oclet_parameter *const *)a)->type_name, (*(oclet_parameter *const *)b)->type_name);
}

static oclet_status collect(probe *self) {
    for (size_t k = 0; k < self->program->kernel_count; k++) {
        const oclet_signature *signature = &self->program->kernels[k].signature;
        if (self->scope->objects && self->scope->kernel_homes[k] != self->scope->object_index)
            continue;
        for (size_t i = 0; i < signature->parameter_count; i++) {
            if (!is_probeable(&signature->parameters[i]))
                continue;
            TRY(MEMORY_RESERVE(self->unresolved, self->capacity, self->count + 1));
            self->unresolved[self->count++] = (oclet_parameter *)&signature->parameters[i];
        }
    }
    if (self->count > 0)
        qsort(self->unresolved, self->count, sizeof(oclet_parameter *), compare_type_names);
    return OCLET_OK;
}

// The first parameter after `index` that has another type, or `end`.
static size_t next_type(const probe *self, size_t index, size_t end) {
    size_t next = index + 1;
    while (next < end && compare_type_names(&self->unresolved[index], &self->unresolved[next]) == 0)
        next++;
    return next;
}

static void apply(const size_t answer[3], oclet_parameter *parameter) {
    parameter->is_enum = answer[2] == ENUM_CODE;
    parameter->type = oclet_type_vector((oclet_type)(answer[1] - 1), parameter->is_enum ? 1 : (unsigned)answer[2]);
    if (answer[1] == STRUCT_CODE || oclet_type_size(parameter->type) == answer[0])
        parameter->element_bytes = answer[0];
    else
        parameter->type = OCLET_STRUCT;
}

// Leaves zeros if the devices disagree.
static cl_int read_answer(const probe *self, cl_program built, size_t index, size_t answer[3]) {
    char name[40];
    snprintf(name, sizeof name, "oclet_probe_%zu", index);
    cl_int code;
    cl_kernel kernel = DRIVER(clCreateKernel)(built, name, &code);
    if (!kernel)
        return code;
    for (size_t i = 0; code == CL_SUCCESS && i < self->program->target_count; i++) {
        size_t size[3] = {0};
        code = QUERY(((query_subject){QUERY_GROUP, kernel, self->program->target_handles[i]}),
                     CL_KERNEL_COMPILE_WORK_GROUP_SIZE, size);
        if (i > 0 && memcmp(answer, size, sizeof size) != 0)
            memset(size, 0, sizeof size);
        memcpy(answer, size, sizeof size);
    }
    DRIVER(clReleaseKernel)(kernel);
    return code;
}

static cl_int build(const probe *self, const char *kernels, cl_program *built) {
    const probe_scope *scope = self->scope;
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

static void note_unchecked(const oclet_parameter *parameter) {
    LOG(OCLET_LOG_INFO, "arguments of type %s will not be checked", parameter->type_name);
}

// Compilers quote the type that they object to, such as an incomplete struct. Returns the new end.
static size_t drop_blamed(const probe *self, cl_program failed, size_t first, size_t end) {
    char *log;
    if (query_string((query_subject){QUERY_BUILD, failed, self->program->target_handles[0]}, CL_PROGRAM_BUILD_LOG,
                     &log))
        return end;
    size_t kept = first;
    for (size_t i = first; i < end; i++) {
        text quoted = {0};
        text_print(&quoted, "type '%s'", self->unresolved[i]->type_name);
        if (quoted.failed || !strstr(log, quoted.data))
            self->unresolved[kept++] = self->unresolved[i];
        else
            note_unchecked(self->unresolved[i]);
        text_free(&quoted);
    }
    free(log);
    return kept;
}

// A source may have given the types' names other meanings, as in `#define float3 float4`.
static void write_probes(const probe *self, size_t first, size_t end, text *out) {
    text_print(out, "\n\n#undef bool\n");
    for (oclet_type scalar = OCLET_CHAR; scalar <= OCLET_DOUBLE; scalar++)
        for (unsigned lanes = 1; lanes <= 16; lanes++)
            if (oclet_type_vector(scalar, lanes) != OCLET_STRUCT)
                text_print(out, "#undef %s\n", oclet_type_name(oclet_type_vector(scalar, lanes)));
    text_print(out, "%s", preamble);
    for (size_t i = first; i < end; i = next_type(self, i, end)) {
        const char *name = self->unresolved[i]->type_name, *space = strrchr(name, ' ');
        text_print(out, "#undef %s\nOCLET_PROBE(oclet_probe_%zu, %s)\n", space ? space + 1 : name, i, name);
    }
}

static cl_int build_and_read(const probe *self, size_t first, size_t end, size_t *blameless_end) {
    text kernels = {0};
    write_probes(self, first, end, &kernels);
    cl_program built = NULL;
    cl_int code = kernels.failed ? CL_OUT_OF_HOST_MEMORY : build(self, kernels.data, &built);
    *blameless_end = built && code != CL_SUCCESS ? drop_blamed(self, built, first, end) : end;
    for (size_t i = first; code == CL_SUCCESS && i < end;) {
        size_t answer[3] = {0};
        code = read_answer(self, built, i, answer);
        for (size_t stop = next_type(self, i, end); code == CL_SUCCESS && i < stop; i++)
            apply(answer, self->unresolved[i]);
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
    self->builds_left--;
    size_t blameless_end;
    cl_int code = build_and_read(self, first, end, &blameless_end);
    if (code == CL_SUCCESS)
        return OCLET_OK;
    if (error_status_of_code(code) != OCLET_ERROR_BUILD)
        return error_from_driver(code, "cannot resolve the parameter types of %s", NAME_OF(self->program));
    if (blameless_end < end)
        return resolve(self, first, blameless_end);

    size_t middle = next_type(self, first, end);
    if (middle == end) {
        note_unchecked(self->unresolved[first]);
        return OCLET_OK;
    }
    for (size_t next; (next = next_type(self, middle, end)) <= first + (end - first) / 2;)
        middle = next;
    TRY(resolve(self, first, middle));
    return resolve(self, middle, end);
}

oclet_status probe_resolve_types(oclet_program *program, const probe_scope *scope) {
    probe self = {.program = program, .scope = scope, .builds_left = MAX_BUILDS};
    oclet_status status = collect(&self);
    if (status == OCLET_OK)
        status = resolve(&self, 0, self.count);
    free(self.unresolved);
    return status;
}
