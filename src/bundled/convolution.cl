/* Convolution with any matrix. */
#ifndef OCLET_CONVOLUTION_CL
#define OCLET_CONVOLUTION_CL

#include <oclet/pixel.cl>

/* The weighted sum of red, green and blue around `at`, with the alpha of `at`. `weights` has `height` rows of `width`,
 * and lies on the picture as written, not mirrored, with the one at (width / 2, height / 2) on `at`. */
static inline float4 oclet_convolve(read_only image2d_t image, int2 at, constant float *weights, int width,
                                    int height) {
    int2 corner = at - (int2)(width / 2, height / 2);
    float3 sum = 0.0f;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            sum += weights[y * width + x] * oclet_pixel(image, corner + (int2)(x, y)).xyz;
    return (float4)(sum, oclet_pixel(image, at).w);
}

#endif
