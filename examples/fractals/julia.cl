// A Julia set: the quaternions q for which q -> q^2 + c never escapes. This traces rays through the slice of it whose
// fourth coordinate is 0. A quaternion is a float4, with its real part in x.

#define C ((float4)(-0.2f, 0.6f, 0.2f, 0.2f))
#define BOUND 1.5f                                   // the radius of a ball that holds the set
#define SKIN 0.002f                                  // a point that is this near to the set is on its surface
#define LIGHT normalize((float3)(-0.5f, 0.7f, 0.6f)) // as the eye sees it

float4 square(float4 q) {
    return (float4)(q.x * q.x - dot(q.yzw, q.yzw), 2 * q.x * q.yzw);
}

// How far the set is at least, from how fast the point escapes and how fast that changes.
float clearance(float3 point) {
    float4 q = (float4)(point, 0);
    float size = length(q), slope = 1;
    for (int i = 0; i < 10 && size < 16; i++) {
        slope *= 2 * size;
        q = square(q) + C;
        size = length(q);
    }
    return 0.5f * size * log(size) / slope;
}

// Moves the point along the ray, each time by as much as is known to be empty. Returns whether it meets the surface.
bool trace(float3 *point, float3 ray) {
    float nearest = -dot(*point, ray), half_chord_squared = BOUND * BOUND - dot(*point, *point) + nearest * nearest;
    if (half_chord_squared < 0)
        return false;
    float3 start = *point;
    float half_chord = sqrt(half_chord_squared);
    for (float along = fdim(nearest, half_chord); along < nearest + half_chord;) {
        *point = start + along * ray;
        float room = clearance(*point);
        if (room < SKIN)
            return true;
        along += fmin(room, 0.1f); // the estimate is too hopeful far from the set
    }
    return false;
}

float3 normal_at(float3 point) {
    const float2 h = (float2)(SKIN, 0);
    return normalize((float3)(clearance(point + h.xyy) - clearance(point - h.xyy),
                              clearance(point + h.yxy) - clearance(point - h.yxy),
                              clearance(point + h.yyx) - clearance(point - h.yyx)));
}

// Red in the depths and gold at the tips, with a second ray to see whether the point is in shadow.
float3 shade(float3 point, float3 ray, float3 light) {
    float3 normal = normal_at(point), outside = point + 4 * SKIN * normal;
    float3 paint = mix((float3)(0.75f, 0.12f, 0.1f), (float3)(1, 0.78f, 0.35f), smoothstep(0.4f, 1.1f, length(point)));
    float sun = trace(&outside, light) ? 0 : max(dot(normal, light), 0.0f);
    float gleam = pown(max(dot(normal, normalize(light - ray)), 0.0f), 40);
    return paint * (0.15f + 0.3f * fabs(dot(normal, ray)) + 0.65f * sun) + 0.45f * gleam * sun;
}

// From the eye's axes to the set's.
float3 turned(float3 v, float yaw, float pitch) {
    v.yz = (float2)(v.y * cos(pitch) + v.z * sin(pitch), v.z * cos(pitch) - v.y * sin(pitch));
    v.xz = (float2)(v.x * cos(yaw) + v.z * sin(yaw), v.z * cos(yaw) - v.x * sin(yaw));
    return v;
}

kernel void paint(write_only image2d_t canvas, float yaw, float pitch, float zoom) {
    int2 at = (int2)(get_global_id(0), get_global_id(1)), size = get_image_dim(canvas);
    float2 screen = convert_float2(2 * at + 1 - size) / size.y;
    float3 point = turned((float3)(0, 0, 4), yaw, pitch);
    float3 ray = turned(normalize((float3)(screen, -3.2f * zoom)), yaw, pitch);
    float3 sky = (float3)(0.07f, 0.09f, 0.15f) * (1 + 0.5f * screen.y);
    write_imagef(canvas, at, (float4)(trace(&point, ray) ? shade(point, ray, turned(LIGHT, yaw, pitch)) : sky, 1));
}
