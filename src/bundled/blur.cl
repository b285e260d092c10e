/* Gaussian blur. Run oclet_blur_x over a picture and oclet_blur_y over the result. */
#ifndef OCLET_BLUR_CL
#define OCLET_BLUR_CL

#include <oclet/pixel.cl>

#define OCLET_MAX_BLUR_RADIUS 4096

/* Along a line whose pixels are `stride` apart, out to 3 sigma, rounded up, or OCLET_MAX_BLUR_RADIUS. A sigma of 0
 * changes nothing. Colours count by their alpha, so those of transparent pixels do not bleed into the rest. */
static inline float4 oclet_blur_along(read_only image2d_t image, int2 at, int2 stride, float sigma) {
    int radius = min(convert_int_sat_rtp(3.0f * sigma), OCLET_MAX_BLUR_RADIUS);
    float4 centre = oclet_pixel(image, at), sum = (float4)(centre.xyz * centre.w, centre.w);
    float total = 1.0f;
    for (int i = 1; i <= radius; i++) {
        float sigmas = (float)i / sigma, weight = exp(-0.5f * sigmas * sigmas);
        float4 before = oclet_pixel(image, at - i * stride), after = oclet_pixel(image, at + i * stride);
        sum += weight * (float4)(before.xyz * before.w + after.xyz * after.w, before.w + after.w);
        total += weight * 2.0f;
    }
    return sum.w > 0.0f ? (float4)(sum.xyz / sum.w, sum.w / total) : centre;
}

static inline float4 oclet_blur_x(read_only image2d_t image, int2 at, float sigma) {
    return oclet_blur_along(image, at, (int2)(1, 0), sigma);
}

static inline float4 oclet_blur_y(read_only image2d_t image, int2 at, float sigma) {
    return oclet_blur_along(image, at, (int2)(0, 1), sigma);
}

#endif
