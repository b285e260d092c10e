typedef struct {
    float mass;      // of each star
    float softening; // a distance, which keeps the pull between close stars finite
} Gravity;

// Sums the pull of all the others on each star, and the star's half of each pair's potential energy.
kernel void attract(global float3 *accelerations, global float *potentials, global const float3 *positions,
                    Gravity gravity) {
    size_t self = get_global_id(0);
    float3 pull = 0;
    float depth = 0;
    for (size_t other = 0; other < get_global_size(0); other++) {
        float3 gap = positions[other] - positions[self];
        float nearness = other == self ? 0 : rsqrt(dot(gap, gap) + gravity.softening * gravity.softening);
        pull += gap * (nearness * nearness * nearness);
        depth += nearness;
    }
    accelerations[self] = gravity.mass * pull;
    potentials[self] = -0.5f * gravity.mass * gravity.mass * depth;
}
