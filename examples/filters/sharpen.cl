// oclet filter sharpen.cl photo.jpg -o crisp.png
#include <oclet/convolution.cl>

constant float weights[] = {0, -1, 0, -1, 5, -1, 0, -1, 0};

kernel void sharpen(read_only image2d_t in, write_only image2d_t out) {
    write_imagef(out, oclet_here(), oclet_convolve(in, oclet_here(), weights, 3, 3));
}
