/* Colour to grey. */
#ifndef OCLET_GREY_CL
#define OCLET_GREY_CL

/* 0.2126 R + 0.7152 G + 0.0722 B, the weights of Rec. 709. Written about green, it leaves a grey exactly as it is. */
static inline float oclet_luma(float4 colour) {
    return colour.y + 0.2126f * (colour.x - colour.y) + 0.0722f * (colour.z - colour.y);
}

/* Keeps alpha. */
static inline float4 oclet_grey(float4 colour) {
    return (float4)((float3)(oclet_luma(colour)), colour.w);
}

#endif
