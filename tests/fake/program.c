/* Programs, without a compiler. */
#define _GNU_SOURCE
#include "program.h"

#include "compiler.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static kernel_definition definitions[16];
static size_t definition_count;
static atomic_bool builds_held;
static void (*before_build)(const char *source);
static char *(*translate)(const char *source);
static char *last_built;
static const char *forced_log;
static char last_options[4096];

void fake_add_kernel(const char *name, const char *parameters, void (*body)(const fake_launch *launch)) {
    LOCKED;
    definitions[definition_count++] = (kernel_definition){name, parameters, body};
}

void fake_hold_builds(bool held) {
    builds_held = held;
}

void fake_before_build(void (*hook)(const char *source)) {
    before_build = hook;
}

void fake_translate_with(char *(*compiler)(const char *source)) {
    translate = compiler;
}

const char *fake_last_built(void) {
    return last_built;
}

void fake_set_log(const char *log) {
    forced_log = log;
}

const char *fake_last_options(void) {
    return last_options;
}

static size_t index_of(cl_program program, cl_device_id device) {
    size_t index = 0;
    while (index < program->device_count && program->devices[index] != device)
        index++;
    return index;
}

cl_build_status program_status_on(cl_program program, cl_device_id device) {
    size_t index = index_of(program, device);
    return index < program->device_count ? program->statuses[index] : CL_BUILD_NONE;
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
    free(program->options);
    handle_release(program->context);
}

static cl_program create_program(cl_context context, char *source, cl_uint count, const cl_device_id *devices) {
    cl_program program = handle_create(PROGRAM, sizeof *program, destroy_program);
    program->context = handle_retain(context);
    program->source = source;
    for (; program->device_count < count; program->device_count++) {
        program->devices[program->device_count] = devices[program->device_count];
        program->statuses[program->device_count] = CL_BUILD_NONE;
    }
    return program;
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
    char *source = calloc(total + 1, 1), *end = source;
    for (cl_uint i = 0; i < count; end += length_of(strings, lengths, i++))
        memcpy(end, strings[i], length_of(strings, lengths, i));
    return succeed_with(create_program(context, source, context->device_count, context->devices), error);
}

// One line that names the device, the driver and the source's checksum, and then the source.
static char *make_binary(cl_device_id device, const char *source) {
    if (translate)
        return strdup(source);
    unsigned long long sum = 0;
    for (const char *letter = source; *letter; letter++)
        sum = sum * 31 + (unsigned char)*letter;
    char *binary;
    if (asprintf(&binary, "%s %s %llx\n%s", device->desc.name, device->desc.driver_version, sum, source) < 0)
        violation("out of memory");
    return binary;
}

static char *source_of_binary(cl_device_id device, const unsigned char *binary, size_t size) {
    if (translate)
        return memcpy(calloc(size + 1, 1), binary, size);
    const unsigned char *line_end = memchr(binary, '\n', size);
    size_t length = line_end ? size - (size_t)(line_end + 1 - binary) : 0;
    char *source = line_end ? memcpy(calloc(length + 1, 1), line_end + 1, length) : NULL;
    char *expected = make_binary(device, source ? source : "");
    if (!source || strlen(expected) != size || memcmp(expected, binary, size) != 0)
        violation("a binary is damaged, or was made by another driver");
    free(expected);
    return source;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *sizes, const unsigned char **binaries, cl_int *statuses,
                                     cl_int *error) {
    ENTER_CONSTRUCTOR(error);
    handle_check(context, CONTEXT);
    char *source = NULL;
    for (cl_uint i = 0; i < count; i++) {
        free(source);
        source = source_of_binary(devices[i], binaries[i], sizes[i]);
        if (statuses)
            statuses[i] = CL_SUCCESS;
    }
    cl_program program = create_program(context, source, count, devices);
    program->from_binary = true;
    return succeed_with(program, error);
}

COUNTED(Program, cl_program, PROGRAM)

static bool fails_on(cl_program program, cl_device_id device) {
    const char *error = strstr(program->source, "#error"), *only = strstr(program->source, "#error on ");
    return only ? strncmp(only + strlen("#error on "), device->desc.name, strlen(device->desc.name)) == 0 : !!error;
}

cl_int clBuildProgram(cl_program program, cl_uint device_count, const cl_device_id *devices, const char *options,
                      void(CL_CALLBACK *notify)(cl_program, void *), void *user) {
    while (builds_held)
        usleep(100);
    ENTER;
    (void)notify, (void)user;
    handle_check(program, PROGRAM);
    if (before_build && !program->from_binary)
        before_build(program->source);
    if (translate && !program->from_binary) {
        char *translated = translate(program->source);
        free(program->source);
        program->source = translated;
    }
    free(last_built);
    last_built = strdup(program->source);
    free(program->options);
    program->options = strdup(options ? options : "");
    snprintf(last_options, sizeof last_options, "%s", program->options);
    program->built = true;
    for (cl_uint i = 0; i < (devices ? device_count : program->device_count); i++) {
        size_t index = devices ? index_of(program, devices[i]) : i;
        if (index == program->device_count)
            violation("a program is built for a device that is not one of its own");
        program->statuses[index] = fails_on(program, program->devices[index]) ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
        program->built &= program->statuses[index] == CL_BUILD_SUCCESS;
    }
    return program->built ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name, size_t capacity,
                             void *value, size_t *size) {
    ENTER;
    handle_check(program, PROGRAM);
    if (index_of(program, device) == program->device_count)
        return CL_INVALID_DEVICE;
    reply to = {capacity, value, size};
    cl_build_status status = program_status_on(program, device);
    // clang-format off
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return REPLY(to, cl_build_status, status);
    case CL_PROGRAM_BUILD_OPTIONS: return reply_string(to, program->options ? program->options : "");
    case CL_PROGRAM_BINARY_TYPE: return REPLY(to, cl_program_binary_type, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    case CL_PROGRAM_BUILD_LOG:
        return reply_string(to, forced_log ? forced_log : status == CL_BUILD_ERROR ? program->source : "");
    default: return CL_INVALID_VALUE;
    }
    // clang-format on
}

static size_t count_kernels(cl_program program) {
    size_t count = 0;
    for (size_t i = 0; i < definition_count; i++)
        count += program_find_kernel(program, definitions[i].name) != NULL;
    return count;
}

static cl_int reply_kernel_names(cl_program program, reply to) {
    if (count_kernels(program) == 0)
        violation("a program with no kernels was asked for their names, which crashes NVIDIA's driver");
    char names[1024] = "";
    for (size_t i = 0, length = 0; i < definition_count; i++, length = strlen(names))
        if (program_find_kernel(program, definitions[i].name))
            snprintf(names + length, sizeof names - length, "%s%s", length ? ";" : "", definitions[i].name);
    return reply_string(to, names);
}

static cl_int reply_binaries(cl_program program, bool contents, reply to) {
    size_t sizes[MAX_DEVICES] = {0};
    for (cl_uint i = 0; i < program->device_count; i++) {
        char *binary = make_binary(program->devices[i], program->source);
        sizes[i] = program->statuses[i] == CL_BUILD_SUCCESS ? strlen(binary) : 0;
        if (contents)
            memcpy(((char **)to.value)[i], binary, sizes[i]);
        free(binary);
    }
    return contents ? CL_SUCCESS : reply_bytes(to, sizes, program->device_count * sizeof *sizes);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t capacity, void *value, size_t *size) {
    ENTER;
    handle_check(program, PROGRAM);
    reply to = {capacity, value, size};
    // clang-format off
    switch (name) {
    case CL_PROGRAM_CONTEXT: return REPLY(to, cl_context, program->context);
    case CL_PROGRAM_NUM_DEVICES: return REPLY(to, cl_uint, program->device_count);
    case CL_PROGRAM_DEVICES: return reply_bytes(to, program->devices, program->device_count * sizeof(cl_device_id));
    case CL_PROGRAM_SOURCE: return program->from_binary ? reply_bytes(to, "", 0) : reply_string(to, program->source);
    case CL_PROGRAM_NUM_KERNELS: return REPLY(to, size_t, count_kernels(program));
    case CL_PROGRAM_KERNEL_NAMES: return reply_kernel_names(program, to);
    case CL_PROGRAM_BINARY_SIZES: return reply_binaries(program, false, to);
    case CL_PROGRAM_BINARIES: return reply_binaries(program, true, to);
    default: return CL_INVALID_VALUE;
    }
    // clang-format on
}
