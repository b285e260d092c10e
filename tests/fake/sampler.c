#include "internal.h"

struct _cl_sampler {
    handle base;
    cl_context context;
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
};

static void destroy_sampler(void *self) {
    handle_release(((cl_sampler)self)->context);
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter,
                           cl_int *error) {
    ENTER_CONSTRUCTOR(error);
    handle_check(context, CONTEXT);
    cl_sampler sampler = handle_create(SAMPLER, sizeof *sampler, destroy_sampler);
    *sampler = (struct _cl_sampler){sampler->base, handle_retain(context), normalized, addressing, filter};
    return succeed_with(sampler, error);
}

COUNTED(Sampler, cl_sampler, SAMPLER)

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t capacity, void *value, size_t *size) {
    ENTER;
    handle_check(sampler, SAMPLER);
    reply to = {capacity, value, size};
    // clang-format off
    switch (name) {
    case CL_SAMPLER_CONTEXT: return REPLY(to, cl_context, sampler->context);
    case CL_SAMPLER_NORMALIZED_COORDS: return REPLY(to, cl_bool, sampler->normalized);
    case CL_SAMPLER_ADDRESSING_MODE: return REPLY(to, cl_addressing_mode, sampler->addressing);
    case CL_SAMPLER_FILTER_MODE: return REPLY(to, cl_filter_mode, sampler->filter);
    default: return CL_INVALID_VALUE;
    }
    // clang-format on
}
