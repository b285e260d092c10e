/* Linking objects and libraries. */
#include "base/memory.h"
#include "driver/driver.h"
#include "program/binary.h"
#include "program/compile.h"
#include "program/freedom/freedom.h"
#include "program/kernel.h"
#include "program/probe.h"
#include "program/signature.h"
#include "program/source/lexer.h"
#include "program/stack/stack.h"

#include <stdlib.h>

#define NO_INPUT SIZE_MAX
#define SEVERAL_INPUTS (SIZE_MAX - 1)

static oclet_status check_inputs(oclet_context *context, const oclet_link_desc *desc, const char *call) {
    TRY(object_check(context, &context_class, NULL, call));
    if (!desc || !desc->inputs || desc->input_count == 0)
        return FAIL_INVALID("%s: there is nothing to link", call);
    for (size_t i = 0; i < desc->input_count; i++) {
        const oclet_program *input = desc->inputs[i];
        TRY(program_check(input, &context->owner, call));
        if (!input->linkable)
            return FAIL_INVALID("%s: %s is no object or library; make it with oclet_program_compile", call,
                                NAME_OF(input));
        for (size_t device = 0; device < context->info.device_count; device++)
            if (input->builds[device].status != desc->inputs[0]->builds[device].status)
                return FAIL_INVALID("%s: inputs 1 and %zu were compiled for different devices", call, i + 1);
    }
    return OCLET_OK;
}

static oclet_status note_mentions(const oclet_program *program, const char *contents, size_t input, size_t *homes) {
    lexer tokens;
    TRY(lexer_open(&tokens, contents));
    for (token next; (next = lexer_next(&tokens)).kind != TOKEN_END;) {
        const oclet_kernel *kernel = next.kind == TOKEN_WORD ? kernel_find(program, next.start, next.length) : NULL;
        size_t *home = kernel ? &homes[kernel - program->kernels] : NULL;
        if (home)
            *home = *home == NO_INPUT || *home == input ? input : SEVERAL_INPUTS;
    }
    lexer_close(&tokens);
    return OCLET_OK;
}

// Two inputs may give one name to different types, so a kernel's are probed only in the one input that mentions it.
static oclet_status resolve_types(oclet_program *program, const oclet_link_desc *desc, cl_program *handles,
                                  size_t *homes) {
    for (size_t k = 0; k < program->kernel_count; k++)
        homes[k] = NO_INPUT;
    for (size_t i = 0; i < desc->input_count; i++)
        for (size_t f = 0; f < desc->inputs[i]->source.file_count; f++)
            TRY(note_mentions(program, desc->inputs[i]->source.files[f].text, i, homes));
    for (size_t i = 0; i < desc->input_count; i++) {
        stage staged;
        oclet_status status = stage_open(&staged, &desc->inputs[i]->source, NULL);
        if (status == OCLET_OK)
            status = probe_resolve_types(program, &(probe_scope){&staged, handles, desc->input_count, i, homes});
        stage_close(&staged);
        TRY(status);
    }
    return OCLET_OK;
}

static oclet_status link_inputs(oclet_program *program, const oclet_link_desc *desc, cl_program *handles) {
    for (size_t i = 0; i < desc->input_count; i++)
        handles[i] = desc->inputs[i]->handle;
    text options = {0};
    text_print(&options, "%s%s%s", desc->library ? "-create-library" : "", desc->library && desc->options ? " " : "",
               desc->options ? desc->options : "");
    if (!(program->source.options = text_take(&options)))
        return error_out_of_memory();
    cl_int code = compile_link(program, handles, desc->input_count, &program->handle);
    TRY(compile_report(program, NULL, code));
    if (!desc->library)
        TRY(signature_read_all(program));
    TRY(freedom_judge(program, desc->inputs, desc->input_count));
    if (desc->library)
        return OCLET_OK;

    size_t *homes = memory_allocate(program->kernel_count, sizeof *homes);
    oclet_status status = homes ? resolve_types(program, desc, handles, homes) : OCLET_ERROR_OUT_OF_MEMORY;
    free(homes);
    TRY(status);
    TRY(binary_protect_variables(program));
    for (size_t i = 0; i < desc->input_count; i++)
        if (stack_may_be_large(&desc->inputs[i]->source))
            return stack_measure(program);
    return OCLET_OK;
}

oclet_program *oclet_program_link(oclet_context *context, const oclet_link_desc *desc) {
    oclet_program *program =
        check_inputs(context, desc, __func__) == OCLET_OK ? program_create(context, desc->label, NULL) : NULL;
    if (!program)
        return NULL;
    program->origin = OCLET_FROM_LINKER;
    program->linkable = desc->library;
    for (size_t i = 0; i < desc->inputs[0]->target_count; i++)
        program_add_target(program, desc->inputs[0]->targets[i]);
    cl_program *handles = memory_allocate(desc->input_count, sizeof(cl_program));
    oclet_status status = handles ? link_inputs(program, desc, handles) : OCLET_ERROR_OUT_OF_MEMORY;
    free(handles);
    return object_publish(program, status);
}
