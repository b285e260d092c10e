#include "memory/sampler.h"

#include "base/util.h"
#include "device/context.h"
#include "driver/driver.h"

static const cl_addressing_mode addressing_modes[] = {
    [OCLET_ADDRESS_EDGE] = CL_ADDRESS_CLAMP_TO_EDGE, [OCLET_ADDRESS_BORDER] = CL_ADDRESS_CLAMP,
    [OCLET_ADDRESS_REPEAT] = CL_ADDRESS_REPEAT,      [OCLET_ADDRESS_MIRROR] = CL_ADDRESS_MIRRORED_REPEAT,
    [OCLET_ADDRESS_NONE] = CL_ADDRESS_NONE,
};

static void destroy(object *self) {
    oclet_sampler *sampler = (oclet_sampler *)self;
    resource_free(&sampler->resource);
    if (sampler->handle)
        DRIVER(clReleaseSampler)(sampler->handle);
}

const object_class sampler_class = {.kind = "sampler", .destroy = destroy};

static oclet_sampler *allocate(oclet_context *context, const char *label, const char *call) {
    if (object_check(context, &context_class, NULL, call) != OCLET_OK)
        return NULL;
    oclet_sampler *sampler = object_create(&sampler_class, sizeof *sampler, &context->owner, label);
    if (sampler)
        sampler->resource.holder = &sampler->base;
    return sampler;
}

static oclet_status create(oclet_sampler *sampler, const oclet_sampler_desc *desc, const char *call) {
    if ((unsigned)desc->addressing >= COUNT_OF(addressing_modes))
        return FAIL_INVALID("%s: %d is not an oclet_addressing", call, (int)desc->addressing);
    if ((unsigned)desc->filter > OCLET_FILTER_LINEAR)
        return FAIL_INVALID("%s: %d is not an oclet_filtering", call, (int)desc->filter);
    // Drivers accept this, and what a kernel then reads is undefined.
    if (!desc->normalized && (desc->addressing == OCLET_ADDRESS_REPEAT || desc->addressing == OCLET_ADDRESS_MIRROR))
        return FAIL_INVALID("%s: repeating and mirroring need `normalized` coordinates", call);
    if (!context_of(sampler)->info.images)
        return FAIL(OCLET_ERROR_UNSUPPORTED, "%s: the device has no images", call);
    sampler->info = *desc;
    sampler->info.label = oclet_label(sampler);
    cl_filter_mode filter = desc->filter == OCLET_FILTER_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
    cl_int code;
    sampler->handle = DRIVER(clCreateSampler)(context_of(sampler)->handle, desc->normalized,
                                              addressing_modes[desc->addressing], filter, &code);
    return sampler->handle ? OCLET_OK : error_from_driver(code, "cannot make %s", NAME_OF(sampler));
}

oclet_sampler *oclet_sampler_create(oclet_context *context, const oclet_sampler_desc *desc) {
    static const oclet_sampler_desc defaults;
    desc = desc ? desc : &defaults;
    oclet_sampler *sampler = allocate(context, desc->label, __func__);
    return sampler ? object_publish(sampler, create(sampler, desc, __func__)) : NULL;
}

static oclet_status adopt(oclet_sampler *sampler, cl_sampler handle, const char *call) {
    if (!handle)
        return error_null_handle("%s: the handle", call);
    cl_context owner = NULL;
    static const cl_sampler_info asked[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE,
                                            CL_SAMPLER_FILTER_MODE};
    cl_uint told[COUNT_OF(asked)];
    cl_int code = DRIVER(clGetSamplerInfo)(handle, CL_SAMPLER_CONTEXT, sizeof(cl_context), &owner, NULL);
    for (size_t i = 0; code == CL_SUCCESS && i < COUNT_OF(asked); i++)
        code = DRIVER(clGetSamplerInfo)(handle, asked[i], sizeof told[i], &told[i], NULL);
    if (code != CL_SUCCESS)
        return error_from_driver(code, "%s", call);
    if (owner != context_of(sampler)->handle)
        return FAIL_INVALID("%s: the sampler is from another context", call);
    sampler->info.label = oclet_label(sampler);
    sampler->info.normalized = told[0];
    for (size_t i = 0; i < COUNT_OF(addressing_modes); i++)
        if (addressing_modes[i] == told[1])
            sampler->info.addressing = (oclet_addressing)i;
    sampler->info.filter = told[2] == CL_FILTER_LINEAR ? OCLET_FILTER_LINEAR : OCLET_FILTER_NEAREST;
    if ((code = DRIVER(clRetainSampler)(handle)))
        return error_from_driver(code, "%s", call);
    sampler->handle = handle;
    return OCLET_OK;
}

oclet_sampler *oclet_sampler_adopt(oclet_context *context, cl_sampler handle, const char *label) {
    oclet_sampler *sampler = allocate(context, label, __func__);
    return sampler ? object_publish(sampler, adopt(sampler, handle, __func__)) : NULL;
}

const oclet_sampler_desc *oclet_sampler_get_info(const oclet_sampler *sampler) {
    return sampler ? &sampler->info : NULL;
}

cl_sampler oclet_sampler_handle(const oclet_sampler *sampler) {
    return object_check(sampler, &sampler_class, NULL, __func__) == OCLET_OK ? sampler->handle : NULL;
}
