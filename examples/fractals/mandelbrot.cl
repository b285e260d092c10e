// The Mandelbrot set: the points c for which z -> z^2 + c, from 0, never escapes. Build it with `real` defined as float
// or double.

// Blue, white, amber and round again, ever more slowly.
float3 colour_of(float steps) {
    float3 phase = 0.55f * sqrt(steps) + (float3)(2.3f, 2.7f, 3.3f);
    return (0.5f + 0.5f * cos(phase)) * smoothstep(-6.0f, 14.0f, steps);
}

kernel void paint(write_only image2d_t canvas, real centre_x, real centre_y, real pixel, int limit) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 offset = convert_float2(at) + 0.5f - 0.5f * convert_float2(get_image_dim(canvas));
    real c_x = centre_x + offset.x * pixel, c_y = centre_y + offset.y * pixel, x = 0, y = 0;
    int steps = 0;
    for (; steps < limit && x * x + y * y < 256; steps++) {
        real next_x = x * x - y * y + c_x;
        y = 2 * x * y + c_y;
        x = next_x;
    }
    // Each step squares z, so how far it has overshot gives a fraction of a step, and the colours have no bands.
    float overshoot = log2(log2((float)(x * x + y * y)) / 8);
    write_imagef(canvas, at, (float4)(steps < limit ? colour_of(fdim(steps, overshoot)) : (float3)0, 1));
}
