#pragma once

#include "base/object.h"

#include <oclet/sampler.h>

struct oclet_sampler {
    object base;
    oclet_sampler_desc info;
    cl_sampler handle;
};

extern const object_class sampler_class;
