// Only sums, products and integers are used, and none are fused, so every device gives the same bytes.
#pragma OPENCL FP_CONTRACT OFF

#ifdef DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
#else
typedef float real;
#endif

// The built-in log2 differs between drivers in its last bits. This is within 0.008 of it.
float rough_log2(float x) {
    float fraction = (as_int(x) & 0x7fffff) * 0x1p-23f;
    return (as_int(x) >> 23) - 127 + fraction + 0.3466f * fraction * (1 - fraction);
}

// Deep blue, light blue, white, gold, brown, and round again. NVIDIA's driver gets a constant array of int3 wrong.
constant int palette[][3] = {{2, 8, 48}, {28, 100, 196}, {236, 250, 255}, {255, 172, 16}, {72, 16, 8}, {2, 8, 48}};

int3 colour_of(float steps) {
    int place = (int)(rough_log2(1 + steps * 0.125f) * 256) % (5 * 256), blend = place % 256;
    return (vload3(0, palette[place / 256]) * (256 - blend) + vload3(0, palette[place / 256 + 1]) * blend) >> 8;
}

// Pixels from `first`, of a picture that holds only every `row_step`th row.
kernel void render(global uchar *rgb, uint first, uint count, uint width, uint first_row, uint row_step, real left,
                   real top, real pitch, uint limit) {
    uint i = get_global_id(0);
    if (i >= count)
        return;
    uint column = (first + i) % width, row = first_row + (first + i) / width * row_step, steps = 0;
    real cx = left + column * pitch, cy = top - row * pitch, x = 0, y = 0, xx = 0, yy = 0;
    for (; steps < limit && xx + yy <= 65536; steps++) {
        y = 2 * x * y + cy;
        x = xx - yy + cx;
        xx = x * x;
        yy = y * y;
    }
    // How far past the bound it has jumped gives a fraction of a step, which hides the bands.
    float past = rough_log2(rough_log2((float)(xx + yy))) - 4;
    vstore3(convert_uchar3(xx + yy <= 65536 ? (int3)0 : colour_of(fmax(steps - past - 4, 0))), i, rgb);
}
