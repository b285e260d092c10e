#include "program/cache/pack.h"

#include "base/memory.h"
#include "program/binary.h"
#include "program/cache/key.h"
#include "program/compile.h"
#include "program/freedom/freedom.h"
#include "program/stack/stack.h"

#include <stdlib.h>
#include <string.h>

static void put_signatures(text *out, const oclet_program *program) {
    wire_put_number(out, program->kernel_count);
    for (size_t k = 0; k < program->kernel_count; k++) {
        const oclet_signature *signature = &program->kernels[k].signature;
        wire_put_string(out, signature->name);
        wire_put_number(out, signature->parameter_count);
        for (size_t i = 0; i < signature->parameter_count; i++) {
            const oclet_parameter *parameter = &signature->parameters[i];
            wire_put_string(out, parameter->name);
            wire_put_string(out, parameter->type_name);
            wire_put_string(out, parameter->declaration);
            wire_put_number(out, parameter->kind);
            wire_put_number(out, parameter->access);
            wire_put_number(out, parameter->type);
            wire_put_number(out, parameter->element_bytes);
            wire_put_number(out, parameter->is_enum);
        }
    }
}

// What version 2 added. A block that has been carried over from version 1 ends without it.
static void put_details(text *out, const oclet_program *program) {
    for (size_t k = 0; k < program->kernel_count; k++) {
        const oclet_kernel *kernel = &program->kernels[k];
        wire_put_number(out, kernel->stack_bytes);
        for (size_t i = 0; i < kernel->signature.parameter_count; i++)
            wire_put_number(out, kernel->signature.parameters[i].array_length);
    }
}

static void get_details(wire_reader *in, oclet_program *program) {
    for (size_t k = 0; k < program->kernel_count; k++) {
        oclet_kernel *kernel = &program->kernels[k];
        kernel->stack_bytes = wire_get_number(in, UINT64_MAX);
        for (size_t i = 0; i < kernel->signature.parameter_count; i++) {
            oclet_parameter *parameter = (oclet_parameter *)&kernel->signature.parameters[i];
            parameter->array_length = (size_t)wire_get_number(in, SIZE_MAX / MAX(parameter->element_bytes, 1));
        }
    }
}

// What version 3 added, likewise.
static void put_freedoms(text *out, const oclet_program *program) {
    for (size_t k = 0; k < program->kernel_count; k++) {
        const oclet_kernel_freedom *freedom = &program->kernels[k].freedom;
        wire_put_number(out, freedom->level);
        wire_put_string(out, freedom->obstacle ? freedom->obstacle : "");
        wire_put_number(out, program->kernels[k].arithmetic);
    }
    const alias_list *aliases = &program->staging.aliases;
    wire_put_number(out, aliases->count);
    for (size_t i = 0; i < aliases->count; i++) {
        wire_put_string(out, aliases->items[i].name);
        wire_put_string(out, aliases->items[i].access);
        wire_put_string(out, aliases->items[i].type);
    }
}

static void get_freedoms(wire_reader *in, oclet_program *program) {
    for (size_t k = 0; k < program->kernel_count; k++) {
        oclet_freedom level = (oclet_freedom)wire_get_number(in, OCLET_FREE);
        const char *obstacle = wire_get_string(in);
        program->kernels[k].arithmetic = (arithmetic)wire_get_number(in, ARITHMETIC_EXACT);
        const oclet_kernel_freedom freedom = {level, level == OCLET_FREE ? NULL : obstacle};
        wire_require(in, freedom_assign(&program->kernels[k].freedom, freedom) == OCLET_OK, wire_out_of_memory);
    }
    for (size_t left = wire_get_count(in); left > 0 && !in->fault; left--) {
        const char *name = wire_get_string(in), *access = wire_get_string(in), *type = wire_get_string(in);
        wire_require(in, aliases_add(&program->staging.aliases, name, access, type) == OCLET_OK, wire_out_of_memory);
    }
}

// Older versions say only whether all the kernels are free.
static oclet_status recover_freedoms(oclet_program *program, const archive *from) {
    for (size_t k = 0; from->is_all_free && k < program->kernel_count; k++)
        program->kernels[k].freedom.level = OCLET_FREE;
    return from->is_all_free ? OCLET_OK : freedom_judge(program, &program, 1);
}

static void get_parameter(wire_reader *in, oclet_parameter *parameter) {
    parameter->name = wire_copy_string(in);
    parameter->type_name = wire_copy_string(in);
    parameter->declaration = wire_copy_string(in);
    parameter->kind = (oclet_parameter_kind)wire_get_number(in, OCLET_PARAMETER_OTHER);
    parameter->access = (oclet_access)wire_get_number(in, OCLET_WRITE_ONLY);
    parameter->type = (oclet_type)wire_get_number(in, OCLET_DOUBLE16);
    parameter->element_bytes = (size_t)wire_get_number(in, SIZE_MAX);
    parameter->is_enum = wire_get_number(in, true);
    size_t size = oclet_type_size(parameter->type);
    wire_require(in, parameter->type == OCLET_STRUCT || (size > 0 && size == parameter->element_bytes), wire_malformed);
}

static void get_kernel(wire_reader *in, oclet_program *program) {
    oclet_kernel *kernel = &program->kernels[program->kernel_count++];
    kernel_init(kernel, program, wire_copy_string(in));
    if (!in->fault && kernel > program->kernels)
        wire_require(in, strcmp(kernel[-1].signature.name, kernel->signature.name) < 0, wire_malformed);
    size_t count = wire_get_count(in);
    oclet_parameter *parameters = memory_allocate(count, sizeof *parameters);
    kernel->signature.parameters = parameters;
    while (wire_require(in, parameters, wire_out_of_memory) && kernel->signature.parameter_count < count)
        get_parameter(in, &parameters[kernel->signature.parameter_count++]);
}

static const char *get_signatures(oclet_program *program, const archive *from, oclet_bytes block, oclet_bytes code) {
    wire_reader in = {block.data, block.size};
    size_t count = wire_get_count(&in);
    program->kernels = memory_allocate(count, sizeof *program->kernels);
    while (wire_require(&in, program->kernels, wire_out_of_memory) && program->kernel_count < count)
        get_kernel(&in, program);
    if (in.left > 0)
        get_details(&in, program);
    else if (!in.fault)
        wire_require(&in, stack_measure_binary(program, code) == OCLET_OK, wire_out_of_memory);
    if (in.left > 0)
        get_freedoms(&in, program);
    else if (!in.fault)
        wire_require(&in, recover_freedoms(program, from) == OCLET_OK, wire_out_of_memory);
    wire_require(&in, in.left == 0, wire_malformed);
    return in.fault;
}

cl_int pack_add(archive_writer *writer, const oclet_program *program, bool with_code) {
    binary_set binaries = {0};
    cl_int code = with_code ? binary_set_take(program, &binaries) : CL_SUCCESS;
    text signatures = {0};
    put_signatures(&signatures, program);
    put_details(&signatures, program);
    put_freedoms(&signatures, program);
    for (size_t i = 0; code == CL_SUCCESS && i < program->target_count; i++) {
        text identity = {0};
        cache_identify_device(program_target(program, i), &identity);
        if (identity.failed || signatures.failed)
            code = CL_OUT_OF_HOST_MEMORY;
        else
            archive_add(writer, &(archive_binary){identity.data,
                                                  program->builds[program->targets[i]].log,
                                                  {signatures.data, signatures.length},
                                                  binary_set_find(&binaries, program->target_handles[i])});
        text_free(&identity);
    }
    text_free(&signatures);
    binary_set_free(&binaries);
    return code;
}

static void print_first_line(text *out, const char *before, const char *identity) {
    text_print(out, "%s%.*s", before, (int)MIN(strcspn(identity, "\n"), KIB), identity);
}

static const archive_binary *find_binary(const archive *from, const oclet_device *device, text *reason) {
    text identity = {0};
    cache_identify_device(device, &identity);
    const archive_binary *found = NULL;
    for (size_t i = 0; !found && !identity.failed && i < from->binary_count; i++)
        if (strcmp(from->binaries[i].identity, identity.data) == 0)
            found = &from->binaries[i];
    if (!found) {
        print_first_line(reason, "it has no binary for ", text_string(&identity));
        for (size_t i = 0; i < from->binary_count; i++)
            print_first_line(reason, i == 0 ? ", only for " : " and for ", from->binaries[i].identity);
    }
    text_free(&identity);
    return found;
}

static bool refuse(text *reason, const char *why) {
    text_print(reason, "%s", why);
    return false;
}

static bool restore(oclet_program *program, const archive *from, oclet_bytes *codes, text *reason) {
    oclet_bytes signatures = {0};
    bool has_code = true;
    for (size_t i = 0; i < program->target_count; i++) {
        const archive_binary *binary = find_binary(from, program_target(program, i), reason);
        if (!binary)
            return false;
        if (i > 0 && !digest_equal(digest_of(signatures.data, signatures.size),
                                   digest_of(binary->signatures.data, binary->signatures.size)))
            return refuse(reason, "its kernels differ between these devices");
        signatures = binary->signatures;
        codes[i] = binary->code;
        has_code &= binary->code.size > 0;
        device_build *build = &program->builds[program->targets[i]];
        build->status = OCLET_BUILD_SUCCEEDED;
        if (!(build->log = memory_duplicate_string(binary->log)))
            return refuse(reason, wire_out_of_memory);
    }
    const char *fault = get_signatures(program, from, signatures, codes[0]);
    if (fault)
        return refuse(reason, fault);
    if (!has_code && from == &program->saved)
        return refuse(reason, "its binary is empty");
    cl_int code = has_code ? binary_load(program, codes) : compile_again(program, &program->handle);
    if (code != CL_SUCCESS)
        text_print(reason, "the driver rejects its binary (%s)", oclet_cl_code_name(code));
    return code == CL_SUCCESS;
}

bool pack_restore(oclet_program *program, const archive *from, text *reason) {
    oclet_bytes *codes = memory_allocate(program->target_count, sizeof *codes);
    bool restored = codes ? restore(program, from, codes, reason) : refuse(reason, wire_out_of_memory);
    free(codes);
    if (!restored)
        program_reset(program);
    return restored;
}
