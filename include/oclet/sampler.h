/* Samplers: how a kernel reads an image between and beyond its pixels. Pass one for a sampler_t parameter. */
#ifndef OCLET_SAMPLER_H
#define OCLET_SAMPLER_H

#include <oclet/error.h>

OCLET_BEGIN_DECLS

/* What a coordinate outside the image reads. */
typedef enum oclet_addressing {
    OCLET_ADDRESS_EDGE,   /* the nearest pixel */
    OCLET_ADDRESS_BORDER, /* zeros, with an alpha of 1 if the format has none */
    OCLET_ADDRESS_REPEAT, /* the image, tiled; needs `normalized` */
    OCLET_ADDRESS_MIRROR, /* the same, with every other tile flipped */
    OCLET_ADDRESS_NONE,   /* anything: the kernel promises to stay inside */
} oclet_addressing;

typedef enum oclet_filtering {
    OCLET_FILTER_NEAREST,
    OCLET_FILTER_LINEAR, /* for read_imagef with float coordinates */
} oclet_filtering;

typedef struct oclet_sampler_desc {
    const char *label;
    bool normalized; /* coordinates run from 0 to 1 instead of counting pixels */
    oclet_addressing addressing;
    oclet_filtering filter;
} oclet_sampler_desc;

/* `desc` may be NULL. */
OCLET_API oclet_sampler *oclet_sampler_create(oclet_context *context, const oclet_sampler_desc *desc);

/* Retains a sampler that was made elsewhere. */
OCLET_API oclet_sampler *oclet_sampler_adopt(oclet_context *context, cl_sampler handle, const char *label);

/* NULL only for a NULL sampler. */
OCLET_API const oclet_sampler_desc *oclet_sampler_get_info(const oclet_sampler *sampler);

OCLET_API cl_sampler oclet_sampler_handle(const oclet_sampler *sampler);

OCLET_END_DECLS
#endif
