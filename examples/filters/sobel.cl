// oclet filter sobel.cl photo.jpg -o edges.png
#include <oclet/sobel.cl>

kernel void sobel(read_only image2d_t in, write_only image2d_t out) {
    int2 at = oclet_here();
    float edge = 4 * length(oclet_sobel(in, at)); // few edges run all the way from black to white
    write_imagef(out, at, (float4)(edge, edge, edge, oclet_pixel(in, at).w));
}
