// Ripples from two sources that circle each other, on a square from -1 to 1 in x and z.

typedef struct vertex {
    float4 position, normal;
} vertex;

// The slope in x and in z, and then the height. The source is a little off the surface, which rounds its peak.
float3 ripple(float2 from_source, float time) {
    float radius = length((float3)(from_source, 0.1f));
    float phase = 22 * radius - 4 * time, amplitude = 0.09f * exp(-1.6f * radius);
    float slope = amplitude * (22 * cos(phase) - 1.6f * sin(phase));
    return (float3)(slope * from_source / radius, amplitude * sin(phase));
}

kernel void move(global vertex *vertices, uint side, float time) {
    uint column = get_global_id(0), row = get_global_id(1);
    float2 place = 2 * (float2)(column, row) / (side - 1) - 1;
    float2 source = 0.45f * (float2)(cos(0.3f * time), sin(0.3f * time));
    float3 wave = ripple(place - source, time) + ripple(place + source, time);
    vertices[row * side + column] = (vertex){(float4)(place.x, wave.z, place.y, 1), (float4)(-wave.x, 1, -wave.y, 0)};
}
