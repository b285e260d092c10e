// Gives each point the index of the nearest centre, and its squared distance from there.
kernel void assign(global uint *labels, global float *distances, global const float2 *points,
                   global const float2 *centres, uint centre_count) {
    size_t i = get_global_id(0);
    uint nearest = 0;
    float least = INFINITY;
    for (uint k = 0; k < centre_count; k++) {
        float2 gap = points[i] - centres[k];
        if (dot(gap, gap) < least) {
            least = dot(gap, gap);
            nearest = k;
        }
    }
    labels[i] = nearest;
    distances[i] = least;
}
