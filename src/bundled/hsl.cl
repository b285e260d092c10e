/* RGB to and from hue, saturation and lightness. All run from 0 to 1, and alpha is kept. Hue is in turns: red is 0,
 * green 1/3 and blue 2/3. */
#ifndef OCLET_HSL_CL
#define OCLET_HSL_CL

/* Clamps the colour first. A grey has hue and saturation 0. */
static inline float4 oclet_rgb_to_hsl(float4 colour) {
    float3 rgb = clamp(colour.xyz, 0.0f, 1.0f);
    float high = fmax(rgb.x, fmax(rgb.y, rgb.z)), low = fmin(rgb.x, fmin(rgb.y, rgb.z));
    float chroma = high - low, lightness = 0.5f * (high + low);
    if (chroma == 0.0f)
        return (float4)(0.0f, 0.0f, lightness, colour.w);
    float sixths = high == rgb.x   ? (rgb.y - rgb.z) / chroma
                   : high == rgb.y ? (rgb.z - rgb.x) / chroma + 2.0f
                                   : (rgb.x - rgb.y) / chroma + 4.0f;
    float hue = sixths / 6.0f, widest = fmin(high + low, (1.0f - high) + (1.0f - low));
    return (float4)(hue - floor(hue), chroma / widest, lightness, colour.w);
}

/* Hue wraps around; saturation and lightness are clamped. */
static inline float4 oclet_hsl_to_rgb(float4 hsl) {
    float saturation = clamp(hsl.y, 0.0f, 1.0f), lightness = clamp(hsl.z, 0.0f, 1.0f);
    // A channel is full within a sixth of a turn of its own hue, and empty beyond a third.
    float3 turns = hsl.x - (float3)(0.0f, 1.0f, 2.0f) / 3.0f;
    float3 swing = clamp(3.0f - 12.0f * fabs(turns - rint(turns)), -1.0f, 1.0f);
    return (float4)(lightness + swing * saturation * fmin(lightness, 1.0f - lightness), hsl.w);
}

#endif
