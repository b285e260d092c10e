/* Programs, without a compiler. */
#include "program.h"

#include <stdio.h>

static kernel_definition definitions[16];
static size_t definition_count;

void fake_add_kernel(const char *name, const char *parameters, void (*body)(const fake_launch *launch)) {
    LOCKED;
    definitions[definition_count++] = (kernel_definition){name, parameters, body};
}

const kernel_definition *program_find_kernel(cl_program program, const char *name) {
    for (size_t i = 0; program->built && i < definition_count; i++)
        if (strcmp(definitions[i].name, name) == 0 && strstr(program->source, name))
            return &definitions[i];
    return NULL;
}

static void destroy_program(void *self) {
    cl_program program = self;
    free(program->source);
    handle_release(program->context);
}

static size_t length_of(const char **strings, const size_t *lengths, cl_uint index) {
    return lengths && lengths[index] ? lengths[index] : strlen(strings[index]);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                                     cl_int *error) {
    ENTER_CONSTRUCTOR(error);
    handle_check(context, CONTEXT);
    size_t total = 0;
    for (cl_uint i = 0; i < count; i++)
        total += length_of(strings, lengths, i);
    cl_program program = handle_create(PROGRAM, sizeof *program, destroy_program);
    program->context = handle_retain(context);
    char *end = program->source = calloc(total + 1, 1);
    for (cl_uint i = 0; i < count; end += length_of(strings, lengths, i++))
        memcpy(end, strings[i], length_of(strings, lengths, i));
    return succeed_with(program, error);
}

COUNTED(Program, cl_program, PROGRAM)

cl_int clBuildProgram(cl_program program, cl_uint device_count, const cl_device_id *devices, const char *options,
                      void(CL_CALLBACK *notify)(cl_program, void *), void *user) {
    ENTER;
    (void)device_count, (void)devices, (void)options, (void)notify, (void)user;
    handle_check(program, PROGRAM);
    program->built = !strstr(program->source, "#error");
    return program->built ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name, size_t capacity,
                             void *value, size_t *size) {
    ENTER;
    (void)device;
    handle_check(program, PROGRAM);
    if (name == CL_PROGRAM_BUILD_STATUS)
        return REPLY(((reply){capacity, value, size}), cl_build_status,
                     program->built ? CL_BUILD_SUCCESS : CL_BUILD_ERROR);
    if (name != CL_PROGRAM_BUILD_LOG)
        return CL_INVALID_VALUE;
    return reply_string((reply){capacity, value, size}, program->built ? "" : program->source);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t capacity, void *value, size_t *size) {
    ENTER;
    handle_check(program, PROGRAM);
    if (name != CL_PROGRAM_KERNEL_NAMES)
        return CL_INVALID_VALUE;
    char names[1024] = "";
    for (size_t i = 0, length = 0; i < definition_count; i++, length = strlen(names))
        if (program_find_kernel(program, definitions[i].name))
            snprintf(names + length, sizeof names - length, "%s%s", length ? ";" : "", definitions[i].name);
    return reply_string((reply){capacity, value, size}, names);
}
