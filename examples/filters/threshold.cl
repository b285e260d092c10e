// oclet filter threshold.cl scan.png -o ink.png --set level=0.5
#include <oclet/grey.cl>
#include <oclet/pixel.cl>

kernel void threshold(read_only image2d_t in, write_only image2d_t out, float level) {
    float4 colour = oclet_grey(oclet_pixel(in, oclet_here()));
    colour.xyz = step(level, colour.xyz);
    write_imagef(out, oclet_here(), colour);
}
