// oclet filter deblur.cl soft.png -o crisp.png --set sigma=3 --repeat 50
#include <oclet/blur.cl>
#include <oclet/deconvolution.cl>

kernel void blur_estimate(read_only image2d_t in, write_only image2d_t out, float sigma) {
    write_imagef(out, oclet_here(), oclet_blur_x(in, oclet_here(), sigma));
}

kernel void compare(read_only image2d_t in, write_only image2d_t out, read_only image2d_t original, float sigma) {
    int2 at = oclet_here();
    write_imagef(out, at, oclet_deconvolution_ratio(oclet_pixel(original, at), oclet_blur_y(in, at, sigma)));
}

kernel void blur_ratio(read_only image2d_t in, write_only image2d_t out, float sigma) {
    write_imagef(out, oclet_here(), oclet_blur_x(in, oclet_here(), sigma));
}

kernel void correct(read_only image2d_t in, write_only image2d_t out, read_only image2d_t previous, float sigma) {
    int2 at = oclet_here();
    write_imagef(out, at, oclet_deconvolution_update(oclet_pixel(previous, at), oclet_blur_y(in, at, sigma)));
}
