#include "program/respell.h"

#include "driver/query.h"
#include "program/compile.h"
#include "program/probe.h"
#include "program/signature.h"

#include <string.h>

static const char *written_type(const oclet_parameter *parameter) {
    const char *space = strrchr(parameter->declaration, ' ');
    return space ? space + 1 : parameter->declaration;
}

bool respell_is_needed(const oclet_kernel *kernel, const oclet_parameter *parameter) {
    const char *written = written_type(parameter);
    return context_of(kernel)->quirks.blind_to_typedefs && parameter->kind != OCLET_PARAMETER_UNKNOWN &&
           strcmp(written, "sampler_t") != 0 && !signature_names_an_image(written);
}

static oclet_status list_aliases(const oclet_kernel *kernel, alias_list *aliases) {
    for (size_t i = 0; i < kernel->signature.parameter_count; i++) {
        const oclet_parameter *parameter = &kernel->signature.parameters[i];
        bool is_image = parameter->kind == OCLET_PARAMETER_IMAGE;
        if (!(is_image || parameter->kind == OCLET_PARAMETER_SAMPLER) || !respell_is_needed(kernel, parameter))
            continue;
        TRY(aliases_add(aliases, written_type(parameter), is_image ? signature_access_name(parameter->access) : "",
                        parameter->type_name));
    }
    return OCLET_OK;
}

static oclet_status rebuild(oclet_program *program) {
    stage staged;
    cl_program handle = NULL;
    oclet_status status = stage_open(&staged, &program->source, &program->staging);
    cl_int code = status == OCLET_OK ? compile_staged(program, &staged, NULL, false, &handle) : CL_SUCCESS;
    if (status == OCLET_OK && code == CL_SUCCESS) {
        program_forget_kernels(program);
        program_replace_handle(program, handle);
        if ((status = signature_read_all(program)) == OCLET_OK)
            status = probe_resolve_types(program, &(probe_scope){&staged});
    } else {
        if (handle)
            DRIVER(clReleaseProgram)(handle);
        aliases_free(&program->staging.aliases);
    }
    stage_close(&staged);
    if (code != CL_SUCCESS && error_status_of_code(code) != OCLET_ERROR_BUILD)
        return error_from_driver(code, "cannot build %s", NAME_OF(program));
    return status;
}

oclet_status respell_program(oclet_program *program) {
    for (size_t i = 0; program->source.root_count > 0 && i < program->kernel_count; i++)
        TRY(list_aliases(&program->kernels[i], &program->staging.aliases));
    return program->staging.aliases.count > 0 ? rebuild(program) : OCLET_OK;
}
