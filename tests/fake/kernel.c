/* Kernels, which are host functions. */
#include "program.h"
#include "svm.h"

#include <stdio.h>

enum { MAX_VALUE_BYTES = 128, MAX_CONSTANT_BYTES = 65536 };

typedef struct parameter {
    char name[32], type_name[32];
    cl_kernel_arg_address_qualifier address;
    cl_kernel_arg_access_qualifier access;
    cl_kernel_arg_type_qualifier qualifiers;
} parameter;

typedef struct argument {
    _Alignas(16) char value[MAX_VALUE_BYTES];
    cl_mem memory;
    void *address; // in shared virtual memory
    bool is_memory, is_set;
} argument;

struct _cl_kernel {
    handle base;
    cl_program program;
    const kernel_definition *definition;
    cl_uint count;
    parameter parameters[FAKE_MAX_ARGUMENTS];
    argument arguments[FAKE_MAX_ARGUMENTS];
    void *reached[FAKE_MAX_ARGUMENTS];
    size_t reach_count;
};

static bool take(const char **text, const char *word) {
    *text += strspn(*text, " ");
    bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

static const char *parse_parameter(const char *text, parameter *parsed) {
    parsed->address = take(&text, "global ")     ? CL_KERNEL_ARG_ADDRESS_GLOBAL
                      : take(&text, "constant ") ? CL_KERNEL_ARG_ADDRESS_CONSTANT
                      : take(&text, "local ")    ? CL_KERNEL_ARG_ADDRESS_LOCAL
                                                 : CL_KERNEL_ARG_ADDRESS_PRIVATE;
    parsed->access = take(&text, "read_only ")    ? CL_KERNEL_ARG_ACCESS_READ_ONLY
                     : take(&text, "read_write ") ? CL_KERNEL_ARG_ACCESS_READ_WRITE
                                                  : CL_KERNEL_ARG_ACCESS_NONE;
    if (parsed->access != CL_KERNEL_ARG_ACCESS_NONE)
        parsed->address = CL_KERNEL_ARG_ADDRESS_GLOBAL;
    parsed->qualifiers = take(&text, "const ") ? CL_KERNEL_ARG_TYPE_CONST : 0;
    const char *type = text;
    int type_length = (int)strcspn(type, " ");
    text += type_length;
    snprintf(parsed->type_name, sizeof parsed->type_name, "%.*s%s", type_length, type, take(&text, "*") ? "*" : "");
    snprintf(parsed->name, sizeof parsed->name, "%.*s", (int)strcspn(text, ","), text);
    text += strcspn(text, ",");
    take(&text, ",");
    return text;
}

static void destroy_kernel(void *self) {
    handle_release(((cl_kernel)self)->program);
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *error) {
    ENTER_CONSTRUCTOR(error);
    handle_check(program, PROGRAM);
    const kernel_definition *definition = program_find_kernel(program, name);
    if (!definition)
        return fail_with(CL_INVALID_KERNEL_NAME, error);
    cl_kernel kernel = handle_create(KERNEL, sizeof *kernel, destroy_kernel);
    kernel->program = handle_retain(program);
    kernel->definition = definition;
    for (const char *text = definition->parameters; *text; kernel->count++)
        text = *text == '?' ? text + 1 : parse_parameter(text, &kernel->parameters[kernel->count]);
    return succeed_with(kernel, error);
}

COUNTED(Kernel, cl_kernel, KERNEL)

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t capacity, void *value, size_t *size) {
    ENTER;
    handle_check(kernel, KERNEL);
    reply to = {capacity, value, size};
    // clang-format off
    switch (name) {
    case CL_KERNEL_NUM_ARGS: return REPLY(to, cl_uint, kernel->count);
    case CL_KERNEL_PROGRAM: return REPLY(to, cl_program, kernel->program);
    case CL_KERNEL_FUNCTION_NAME: return reply_string(to, kernel->definition->name);
    default: return CL_INVALID_VALUE;
    }
    // clang-format on
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t capacity, void *value,
                          size_t *size) {
    ENTER;
    handle_check(kernel, KERNEL);
    // Like Intel's driver, it knows nothing of a binary's parameters.
    const parameter *asked = &kernel->parameters[index];
    reply to = {capacity, value, size};
    // clang-format off
    switch (asked->address && !kernel->program->from_binary ? name : 0) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER: return REPLY(to, cl_kernel_arg_address_qualifier, asked->address);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: return REPLY(to, cl_kernel_arg_access_qualifier, asked->access);
    case CL_KERNEL_ARG_TYPE_QUALIFIER: return REPLY(to, cl_kernel_arg_type_qualifier, asked->qualifiers);
    case CL_KERNEL_ARG_TYPE_NAME: return reply_string(to, asked->type_name);
    case CL_KERNEL_ARG_NAME: return reply_string(to, asked->name);
    default: return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    }
    // clang-format on
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t capacity,
                                void *value, size_t *size) {
    ENTER;
    handle_check(kernel, KERNEL);
    if (program_status_on(kernel->program, device) != CL_BUILD_SUCCESS)
        return CL_INVALID_DEVICE;
    reply to = {capacity, value, size};
    // clang-format off
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE: return REPLY(to, size_t, device->desc.max_group_size);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return REPLY(to, size_t, 1);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: return REPLY(to, size_t, 0, 0, 0);
    case CL_KERNEL_LOCAL_MEM_SIZE:
    case CL_KERNEL_PRIVATE_MEM_SIZE: return REPLY(to, cl_ulong, 0);
    default: return CL_INVALID_VALUE;
    }
    // clang-format on
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value) {
    ENTER;
    handle_check(kernel, KERNEL);
    if (index >= kernel->count || bytes == 0 || (value && bytes > MAX_VALUE_BYTES))
        violation("a kernel argument has a bad index or size");
    cl_kernel_arg_address_qualifier address = kernel->parameters[index].address;
    argument *set = &kernel->arguments[index];
    if (set->address && strcmp(kernel->program->context->devices[0]->platform->desc.name, FAKE_KNOWN_PLATFORM) == 0)
        violation("an argument that was shared virtual memory is set to something else, which NVIDIA's driver loses");
    *set = (argument){.is_set = true};
    // With no information, anything the size of a handle is taken for one.
    set->is_memory = address ? address != CL_KERNEL_ARG_ADDRESS_PRIVATE : bytes == sizeof(cl_mem);
    if (value)
        memcpy(set->is_memory ? (void *)&set->memory : set->value, value, bytes);
    if (address == CL_KERNEL_ARG_ADDRESS_LOCAL && value)
        violation("a local argument has a value");
    return CL_SUCCESS;
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *address) {
    ENTER;
    handle_check(kernel, KERNEL);
    if (index >= kernel->count || !svm_contains(address))
        violation("a kernel argument has a bad index, or is not shared virtual memory");
    kernel->arguments[index] = (argument){.address = (void *)address, .is_memory = true, .is_set = true};
    return CL_SUCCESS;
}

// Editions of the specification differ on whether an empty list is NULL, so OpenCL 2.x here wants it not to be.
cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t bytes, const void *value) {
    ENTER;
    handle_check(kernel, KERNEL);
    bool is_old = strncmp(kernel->program->context->devices[0]->platform->desc.version, "OpenCL 2.", 9) == 0;
    if (name != CL_KERNEL_EXEC_INFO_SVM_PTRS || bytes > sizeof kernel->reached || !value != (bytes == 0 && !is_old))
        return CL_INVALID_VALUE;
    if (bytes > 0)
        memcpy(kernel->reached, value, bytes);
    kernel->reach_count = bytes / sizeof(void *);
    return CL_SUCCESS;
}

typedef struct launch_args {
    argument arguments[FAKE_MAX_ARGUMENTS];
    fake_launch launch;
    void (*body)(const fake_launch *launch);
} launch_args;

static void run_launch(void *data) {
    launch_args *args = data;
    for (size_t i = 0; i < FAKE_MAX_ARGUMENTS; i++) {
        argument *given = &args->arguments[i];
        args->launch.arguments[i] = given->memory      ? given->memory->data
                                    : given->is_memory ? given->address
                                                       : given->value;
    }
    if (args->body)
        args->body(&args->launch);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                              const size_t *global, const size_t *local, cl_uint wait_count, const cl_event *waits,
                              cl_event *event) {
    ENTER;
    handle_check(kernel, KERNEL);
    if (program_status_on(kernel->program, queue->device) != CL_BUILD_SUCCESS)
        violation("a kernel is launched on a device that it was not built for");
    launch_args args = {.launch = {.rank = rank, .global = {1, 1, 1}}, .body = kernel->definition->body};
    size_t group = 1;
    for (cl_uint d = 0; d < rank; d++) {
        args.launch.offset[d] = offset ? offset[d] : 0;
        args.launch.global[d] = global[d];
        group *= args.launch.local[d] = local ? local[d] : 0;
        if (global[d] == 0 || (local && (local[d] == 0 || global[d] % local[d] != 0)))
            violation("a range is empty or is not made of whole groups");
    }
    if (group > queue->device->desc.max_group_size)
        violation("a group is over the device's limit");

    work what = {run_launch, &args, sizeof args};
    for (cl_uint i = 0; i < kernel->count; i++) {
        args.arguments[i] = kernel->arguments[i];
        if (!args.arguments[i].is_set)
            violation("a kernel argument was not set");
        if ((what.held[i] = args.arguments[i].memory))
            handle_check(what.held[i], MEMORY);
        if (what.held[i] && kernel->parameters[i].address == CL_KERNEL_ARG_ADDRESS_CONSTANT &&
            args.arguments[i].memory->bytes > MAX_CONSTANT_BYTES)
            violation("a constant argument is over the device's limit");
    }
    for (size_t i = 0; i < kernel->reach_count; i++)
        if (!svm_contains(kernel->reached[i]))
            violation("a kernel still lists shared virtual memory that has been freed");
    return enqueue(queue, what, wait_count, waits, event);
}
