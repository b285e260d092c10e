#pragma once

#include "queue/hazard.h"

#include <oclet/sampler.h>

struct oclet_sampler {
    object base;
    oclet_sampler_desc info;
    cl_sampler handle;
    resource resource; /* that launches read, so that they keep it alive: no driver is bound to */
};

extern const object_class sampler_class;
