// oclet filter hue.cl photo.jpg -o turned.png --set degrees=120
#include <oclet/hsl.cl>
#include <oclet/pixel.cl>

kernel void turn_hue(read_only image2d_t in, write_only image2d_t out, float degrees) {
    float4 hsl = oclet_rgb_to_hsl(oclet_pixel(in, oclet_here()));
    hsl.x += degrees / 360;
    write_imagef(out, oclet_here(), oclet_hsl_to_rgb(hsl));
}
