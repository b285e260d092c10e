// oclet filter gamma.cl photo.jpg -o lighter.png --set gamma=2.2
#include <oclet/pixel.cl>

kernel void correct_gamma(read_only image2d_t in, write_only image2d_t out, float gamma) {
    float4 colour = oclet_pixel(in, oclet_here());
    colour.xyz = pow(colour.xyz, (float3)(1 / gamma));
    write_imagef(out, oclet_here(), colour);
}
