// A particle is its position, in OpenGL's coordinates, and its velocity.

// A disc, filled evenly as a sunflower's head is, and spinning.
kernel void start(global float4 *particles, uint count) {
    uint i = get_global_id(0);
    float radius = sqrt((i + 0.5f) / count), angle = 2 * M_PI_F * ((i * 2654435769u) * 0x1p-32f); // the golden ratio
    float2 out = (float2)(cos(angle), sin(angle));
    particles[i] = (float4)(0.8f * radius * out, 0.6f * radius * (float2)(-out.y, out.x));
}

kernel void move(global float4 *particles, float2 target, float seconds) {
    float4 particle = particles[get_global_id(0)];
    float2 towards = target - particle.xy;
    float2 pull = 0.4f * towards / (dot(towards, towards) + 0.03f);
    particle.zw += (pull - 0.15f * particle.zw) * seconds;
    particle.xy += particle.zw * seconds;
    particles[get_global_id(0)] = particle;
}
