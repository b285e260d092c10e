/* Richardson-Lucy deconvolution, which undoes a known blur. The estimate starts as the observed picture, and each round
 * sharpens it:
 *
 *     ratio    = oclet_deconvolution_ratio(observed, the estimate blurred)
 *     estimate = oclet_deconvolution_update(estimate, the ratio blurred by the mirror image of that blur)
 *
 * A Gaussian blur is its own mirror image. For a matrix, the two blurs are oclet_spread and oclet_convolve. Keep the
 * ratio and the estimate in images of floats, as they go above 1.
 */
#ifndef OCLET_DECONVOLUTION_CL
#define OCLET_DECONVOLUTION_CL

#include <oclet/pixel.cl>

/* The colour at `at` once each pixel has been spread into the shape of `weights`, with the alpha of `at`. It is
 * oclet_convolve with the matrix mirrored through its weight at (width / 2, height / 2). */
static inline float4 oclet_spread(read_only image2d_t image, int2 at, constant float *weights, int width, int height) {
    int2 corner = at + (int2)(width / 2, height / 2);
    float3 sum = 0.0f;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            sum += weights[y * width + x] * oclet_pixel(image, corner - (int2)(x, y)).xyz;
    return (float4)(sum, oclet_pixel(image, at).w);
}

/* With the alpha of `observed`. The divisor is kept above 0, by far less than a step of 16 bits, so that black stays
 * black. */
static inline float4 oclet_deconvolution_ratio(float4 observed, float4 blurred_estimate) {
    return (float4)(observed.xyz / fmax(blurred_estimate.xyz, 1e-7f), observed.w);
}

/* With the alpha of `estimate`. */
static inline float4 oclet_deconvolution_update(float4 estimate, float4 blurred_ratio) {
    return (float4)(estimate.xyz * blurred_ratio.xyz, estimate.w);
}

#endif
