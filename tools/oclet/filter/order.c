/* Only the compiler knows what comments, macros, conditions and includes leave. So the source is built again, with
 * each `kernel` keyword numbering itself in a required work-group size, which the driver then reports. */
#include "order.h"

static const char numbering[] =
    "#define reqd_work_group_size work_group_size_hint\n"
    "#define OCLET_NUMBERED __attribute__((__reqd_work_group_size__(__COUNTER__ + 1, 1, 1)))\n"
    "#undef kernel\n"
    "#undef __kernel\n"
    "#define kernel OCLET_NUMBERED kernel\n"
    "#define __kernel OCLET_NUMBERED __kernel\n";

static oclet_program *build_numbered(source *built) {
    const oclet_source sources[] = {{"<numbering>", numbering}, {built->path, NULL}};
    oclet_build_config config;
    oclet_program_desc desc = source_describe(built, &config);
    config.warnings = OCLET_WARNINGS_OFF;
    desc.path = NULL;
    desc.sources = sources;
    desc.source_count = COUNT_OF(sources);
    return oclet_program_build(built->context, &desc);
}

// From 1, or 0 if it is not known.
static size_t number_of(const oclet_kernel *kernel, oclet_program *numbered) {
    const oclet_kernel *twin = oclet_program_kernel(numbered, oclet_kernel_signature(kernel)->name);
    return twin ? oclet_kernel_get_limits(twin, 0)->required_group[0] : 0;
}

oclet_status order_kernels(source *built, oclet_kernel **kernels) {
    size_t count = oclet_program_kernel_count(built->program);
    for (size_t i = 0; i < count; i++)
        if (!(kernels[i] = oclet_program_kernel_at(built->program, i)))
            return oclet_last_error()->status;
    if (count == 1)
        return OCLET_OK;
    oclet_program *numbered = build_numbered(built);
    if (!numbered)
        return FAIL(OCLET_ERROR_UNSUPPORTED, "cannot tell the order of the kernels, which takes their source: %s",
                    LAST_MESSAGE);
    for (size_t i = 0; i < count; i++) {
        oclet_kernel *kernel = kernels[i];
        size_t number = number_of(kernel, numbered), place = i;
        if (number == 0)
            return FAIL(OCLET_ERROR_UNSUPPORTED, "cannot tell where %s stands among the kernels of %s",
                        oclet_kernel_signature(kernel)->name, built->path);
        for (; place > 0 && number_of(kernels[place - 1], numbered) > number; place--)
            kernels[place] = kernels[place - 1];
        kernels[place] = kernel;
    }
    return OCLET_OK;
}
