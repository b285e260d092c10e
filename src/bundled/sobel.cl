/* The Sobel operator. */
#ifndef OCLET_SOBEL_CL
#define OCLET_SOBEL_CL

#include <oclet/grey.cl>
#include <oclet/pixel.cl>

/* How fast the luma rises to the right and downwards, scaled so that a step from black to white gives 1. Its length()
 * is the strength of the edge. */
static inline float2 oclet_sobel(read_only image2d_t image, int2 at) {
    float2 gradient = 0.0f;
    for (int i = -1; i <= 1; i++) {
        float4 across = oclet_pixel(image, at + (int2)(1, i)) - oclet_pixel(image, at + (int2)(-1, i));
        float4 down = oclet_pixel(image, at + (int2)(i, 1)) - oclet_pixel(image, at + (int2)(i, -1));
        gradient += (i == 0 ? 0.5f : 0.25f) * (float2)(oclet_luma(across), oclet_luma(down));
    }
    return gradient;
}

#endif
