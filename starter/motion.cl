#define GRAVITY (-10.0f)

typedef struct {
    float3 position, velocity;
} Body;

kernel void step_bodies(global Body *bodies, float seconds) {
    global Body *body = &bodies[get_global_id(0)];
    body->velocity.z += GRAVITY * seconds;
    body->position += body->velocity * seconds;
}
