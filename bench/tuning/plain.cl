// Kernels as people first write them, with no thought of groups. Each reads `in`, writes `out`, and is given the size
// of its range in dimensions 0 and 1.
#define PLAIN(name) kernel void name(global float *out, global const float *in, int width, int height)
#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))

PLAIN(scale) {
    out[X] = 2 * in[X] + 1;
}

PLAIN(scale_by_rows) {
    out[X * height + Y] = 2 * in[X * height + Y];
}

PLAIN(transpose) {
    out[X * height + Y] = in[Y * width + X];
}

PLAIN(laplace) {
    int i = Y * width + X;
    bool inside = X > 0 && Y > 0 && X < width - 1 && Y < height - 1;
    out[i] = inside ? in[i - 1] + in[i + 1] + in[i - width] + in[i + width] - 4 * in[i] : 0;
}

PLAIN(laplace_3d) {
    int z = get_global_id(2), plane = width * height, i = z * plane + Y * width + X;
    bool inside = X > 0 && Y > 0 && z > 0 && X < width - 1 && Y < height - 1 && z < (int)get_global_size(2) - 1;
    out[i] = inside ? in[i - 1] + in[i + 1] + in[i - width] + in[i + width] + in[i - plane] + in[i + plane] : 0;
}

PLAIN(box_blur) {
    float sum = 0;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            sum += in[clamp(Y + dy, 0, height - 1) * width + clamp(X + dx, 0, width - 1)];
    out[Y * width + X] = sum / 25;
}

static float dot_of(global const float *in, int row, int column, int n) {
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += in[row * n + k] * in[(n + k) * n + column];
    return sum;
}

PLAIN(product) {
    out[Y * width + X] = dot_of(in, Y, X, width);
}

PLAIN(product_by_rows) {
    out[X * width + Y] = dot_of(in, X, Y, width);
}

PLAIN(fractal) {
    float2 c = (float2)(3.0f * X / width - 2, 2.0f * Y / height - 1), z = 0;
    int steps = 0;
    for (; steps < 100 && z.x * z.x + z.y * z.y < 4; steps++)
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    out[Y * width + X] = steps;
}

PLAIN(attraction) {
    float force = 0;
    for (int j = 0; j < width; j++) {
        float distance = in[j] - in[X];
        force += distance / (distance * distance + 0.01f);
    }
    out[X] = force;
}

PLAIN(row_sums) {
    float sum = 0;
    for (int j = 0; j < 1024; j++)
        sum += in[X * 1024 + j];
    out[X] = sum;
}

PLAIN(gather) {
    out[X] = in[(uint)X * 2654435761u % width];
}

PLAIN(turn) {
    out[X * height + height - 1 - Y] = in[Y * width + X];
}

PLAIN(strided) {
    for (int i = X; i < 16 * width; i += get_global_size(0))
        out[i] = sqrt(in[i]);
}
