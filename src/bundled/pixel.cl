/* Reading a picture, one work-item a pixel. */
#ifndef OCLET_PIXEL_CL
#define OCLET_PIXEL_CL

/* The position of this work-item's pixel. */
static inline int2 oclet_here(void) {
    return (int2)((int)get_global_id(0), (int)get_global_id(1));
}

/* Outside the picture, it gives the nearest pixel of the edge. */
static inline float4 oclet_pixel(read_only image2d_t image, int2 at) {
    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    return read_imagef(image, nearest, at);
}

#endif
