// oclet filter blur.cl photo.jpg -o soft.png --set sigma=3
#include <oclet/blur.cl>

kernel void blur_rows(read_only image2d_t in, write_only image2d_t out, float sigma) {
    write_imagef(out, oclet_here(), oclet_blur_x(in, oclet_here(), sigma));
}

kernel void blur_columns(read_only image2d_t in, write_only image2d_t out, float sigma) {
    write_imagef(out, oclet_here(), oclet_blur_y(in, oclet_here(), sigma));
}
