#include "program/freedom/freedom.h"

#include "base/memory.h"
#include "program/freedom/outline.h"
#include "program/kernel.h"
#include "program/source/options.h"

#include <stdlib.h>
#include <string.h>

oclet_status freedom_assign(oclet_kernel_freedom *target, oclet_kernel_freedom value) {
    char *copy = value.obstacle ? memory_duplicate_string(value.obstacle) : NULL;
    if (value.obstacle && !copy)
        return OCLET_ERROR_OUT_OF_MEMORY;
    free((void *)target->obstacle);
    *target = (oclet_kernel_freedom){value.level, copy};
    return OCLET_OK;
}

// Why the source may not be all that the compiler read, or NULL. C++ has more ways to call a function.
static const char *find_obstacle(const source *code, const char *all_options) {
    return code->root_count == 0                           ? "its OpenCL C is not known"
           : code->unfollowed                              ? code->unfollowed
           : options_find_doubtful(all_options).length > 0 ? "an option could bring in something unseen"
           : options_name_cpp(all_options)                 ? "it is in C++"
                                                           : NULL;
}

// A library keeps no source, and may call any function of the other inputs.
static oclet_status add_input(outline *all, const oclet_program *input, bool *is_relaxed) {
    if (input->origin == OCLET_FROM_LINKER) {
        *is_relaxed = true;
        all->is_tangled = true;
        graph_restrict(&all->graph, all->shared, input->freedom.level, input->freedom.obstacle);
        return OCLET_OK;
    }
    text options = {0};
    options_with_environment(input->source.options, &options);
    const char *obstacle = find_obstacle(&input->source, text_string(&options));
    *is_relaxed |= options_relax_arithmetic(text_string(&options));
    all->graph.failed |= options.failed;
    text_free(&options);
    if (!obstacle)
        return outline_add(all, &input->source);
    graph_restrict(&all->graph, all->shared, OCLET_NOT_FREE, obstacle);
    return OCLET_OK;
}

static node judge_kernel(outline *all, const char *name) {
    node found = *graph_name(&all->graph, NAMES_OF_FUNCTIONS, name, strlen(name));
    const oclet_kernel_freedom *shared = &all->shared->freedom;
    if (!found.is_declared && shared->level > OCLET_NOT_FREE)
        found.freedom = (oclet_kernel_freedom){OCLET_NOT_FREE, "its definition was not found"};
    else if (shared->level < found.freedom.level)
        found.freedom = *shared;
    found.approximates |= all->shared->approximates;
    return found;
}

static oclet_status judge(outline *all, oclet_program *program, oclet_program *const *inputs, size_t input_count) {
    bool is_relaxed = options_relax_arithmetic(program->source.options);
    for (size_t i = 0; i < input_count; i++)
        TRY(add_input(all, inputs[i], &is_relaxed));
    if (all->graph.failed)
        return error_out_of_memory();
    graph_settle(&all->graph);
    const node whole = graph_sum(&all->graph);
    TRY(freedom_assign(&program->freedom, whole.freedom));
    for (oclet_kernel *each = program->kernels; each && each < program->kernels + program->kernel_count; each++) {
        const node found = all->is_tangled ? whole : judge_kernel(all, each->signature.name);
        each->arithmetic = is_relaxed           ? ARITHMETIC_RELAXED
                           : found.approximates ? ARITHMETIC_APPROXIMATE
                                                : ARITHMETIC_EXACT;
        TRY(freedom_assign(&each->freedom, found.freedom));
    }
    return all->graph.failed ? error_out_of_memory() : OCLET_OK;
}

oclet_status freedom_judge(oclet_program *program, oclet_program *const *inputs, size_t input_count) {
    outline all;
    outline_open(&all);
    oclet_status status = judge(&all, program, inputs, input_count);
    graph_free(&all.graph);
    return status;
}
