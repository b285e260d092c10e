// A plane is the picture with a margin of `radius`, so that the transform's wrapping round never reaches it.
#include <oclet/pixel.cl>

#define GAMMA 2.2f

// Four planes of light, weighted by alpha, and a fifth with the disc that spreads it, centred on the corner.
kernel void split(read_only image2d_t picture, global float *planes, int radius) {
    int2 at = oclet_here(), size = get_image_dim(picture) + 2 * radius;
    size_t plane = (size_t)size.x * size.y;
    float4 pixel = oclet_pixel(picture, at - radius);
    float3 light = pow(pixel.xyz, GAMMA) * pixel.w;
    float disc = clamp(radius + 1 - length(convert_float2(min(at, size - at))), 0.0f, 1.0f);
    planes += (size_t)at.y * size.x + at.x;
    planes[0] = light.x;
    planes[plane] = light.y;
    planes[2 * plane] = light.z;
    planes[3 * plane] = pixel.w;
    planes[4 * plane] = disc;
}

// A convolution is a product of spectra. The disc's is real, and starts with its area.
kernel void convolve(global float2 *spectra, ulong plane) {
    size_t i = get_global_id(0);
    global const float2 *disc = spectra + 4 * plane;
    for (int channel = 0; channel < 4; channel++)
        spectra[channel * plane + i] *= disc[i].x / disc[0].x;
}

kernel void join(global const float *planes, write_only image2d_t picture, int radius) {
    int2 at = oclet_here() + radius, size = get_image_dim(picture) + 2 * radius;
    size_t plane = (size_t)size.x * size.y;
    planes += (size_t)at.y * size.x + at.x;
    float alpha = planes[3 * plane];
    float3 light = (float3)(planes[0], planes[plane], planes[2 * plane]) / fmax(alpha, 1e-4f);
    write_imagef(picture, oclet_here(), (float4)(pow(fmax(light, 0.0f), 1 / GAMMA), alpha));
}
