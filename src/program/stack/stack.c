#include "program/stack/stack.h"

#include "driver/driver.h"
#include "program/binary.h"
#include "program/compile.h"
#include "program/source/lexer.h"
#include "program/stack/frames.h"

#include <inttypes.h>
#include <string.h>

enum { DRIVER_FRAME_BYTES = 64 << 10 }; // what is on the stack beside the kernel's variables

// The first device of the program's whose groups share a stack, or NULL. Their variables are taken to be alike.
static const oclet_device *affected_device(const oclet_program *program) {
    for (size_t i = 0; !program->linkable && i < program->target_count; i++)
        if (program_target(program, i)->quirks.group_shares_a_stack)
            return program_target(program, i);
    return NULL;
}

static void note_function(void *program, const char *name, size_t length, uint64_t bytes) {
    size_t prefix = strlen(KERNEL_RENAMED_PREFIX);
    if (length < prefix || memcmp(name, KERNEL_RENAMED_PREFIX, prefix) != 0)
        prefix = 0;
    oclet_kernel *kernel = memchr(name, '\0', length) ? NULL : kernel_find(program, name + prefix, length - prefix);
    if (kernel)
        kernel->stack_bytes = MAX(kernel->stack_bytes, bytes);
}

oclet_status stack_measure_binary(oclet_program *program, oclet_bytes binary) {
    return affected_device(program) ? frames_read(binary, note_function, program) : OCLET_OK;
}

// Frees the set, which was taken with the result `code`.
static oclet_status measure_set(oclet_program *program, binary_set *binaries, cl_int code) {
    oclet_status status = OCLET_OK;
    if (code == CL_SUCCESS)
        status = stack_measure_binary(program, binary_set_find(binaries, affected_device(program)->handle));
    else if (error_status_of_code(code) == OCLET_ERROR_OUT_OF_MEMORY)
        status = error_from_driver(code, "cannot measure the private memory of %s", NAME_OF(program));
    else
        LOG(OCLET_LOG_WARNING, "the private memory of %s is not known (%s)", NAME_OF(program),
            oclet_cl_code_name(code));
    binary_set_free(binaries);
    return status;
}

oclet_status stack_measure(oclet_program *program) {
    binary_set binaries;
    return affected_device(program) ? measure_set(program, &binaries, binary_set_take(program, &binaries)) : OCLET_OK;
}

// Whether a bracket could start an array's bound. One after an operator and a name, as in `= a[i]`, is a subscript.
static bool may_declare_array(const char *contents) {
    lexer tokens;
    if (lexer_open(&tokens, contents) != OCLET_OK)
        return true;
    bool found = false;
    token name = {0}, before = {0};
    for (token next; !found && (next = lexer_next(&tokens)).kind != TOKEN_END; before = name, name = next) {
        bool is_subscript = token_is(name, "]") ||
                            (name.kind == TOKEN_WORD && token_is(before, "= + - / % < > ! ~ ? : ^ | . ( [ { ; return"));
        found = token_is(next, "[") && !is_subscript;
    }
    lexer_close(&tokens);
    return found;
}

bool stack_may_be_large(const source *seen) {
    for (size_t i = 0; i < seen->file_count; i++)
        if (may_declare_array(seen->files[i].text))
            return true;
    return seen->root_count == 0 || seen->unfollowed || strchr(seen->options, '[');
}

oclet_status stack_measure_source(oclet_program *program, const stage *staged) {
    if (!affected_device(program) || !stack_may_be_large(&program->source))
        return OCLET_OK;
    if (program->source.root_count == 0)
        return stack_measure(program);
    cl_program compiled;
    cl_int code = compile_staged(program, staged, "", true, &compiled);
    binary_set binaries = {0};
    if (code == CL_SUCCESS)
        code = binary_set_take_from(program, compiled, &binaries);
    oclet_status status = measure_set(program, &binaries, code);
    if (compiled)
        DRIVER(clReleaseProgram)(compiled);
    return status;
}

static uint64_t room_on_stack(void) {
    return MAX(os_default_stack_bytes(), 2 * DRIVER_FRAME_BYTES) - DRIVER_FRAME_BYTES;
}

static bool mentions_a_barrier(const source *seen) {
    for (size_t i = 0; i < seen->file_count; i++)
        if (strstr(seen->files[i].text, "barrier"))
            return true;
    return false;
}

// Values that the driver keeps across barriers cannot be measured, so such kernels get modest groups.
// Half the stack is left for them, and for the driver's padding.
void stack_limit(oclet_kernel *kernel, const oclet_device *device, oclet_kernel_limits *limits) {
    if (!device->quirks.group_shares_a_stack)
        return;
    kernel->is_stack_bound |=
        kernel->freedom.level == OCLET_NOT_FREE && mentions_a_barrier(&kernel_program(kernel)->source);
    if (kernel->stack_bytes == 0)
        return;
    limits->private_memory_bytes = kernel->stack_bytes;
    uint64_t fitting = room_on_stack() / 2 / kernel->stack_bytes;
    if (fitting >= limits->max_group_size)
        return;
    limits->max_group_size = MAX(power_of_two_floor((size_t)fitting), 1);
    kernel->is_stack_bound = true;
}

bool stack_holds_group(const oclet_kernel *kernel, const oclet_device *device, size_t items) {
    return !device->quirks.group_shares_a_stack || kernel->stack_bytes <= room_on_stack() / items;
}

oclet_status stack_check_group(const oclet_kernel *kernel, const oclet_device *device, size_t items) {
    if (stack_holds_group(kernel, device, items))
        return OCLET_OK;
    uint64_t room = room_on_stack();
    return FAIL_INVALID("%s: a group of %zu item%s with %" PRIu64 " bytes of private memory each does not fit in the "
                        "driver's stack of %" PRIu64 "; %s",
                        kernel->signature.name, items, plural(items), kernel->stack_bytes, room,
                        kernel->stack_bytes <= room ? "use a smaller group, or leave its size out"
                                                    : "keep the data in a buffer");
}
