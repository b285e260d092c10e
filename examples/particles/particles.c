/* Particles that a kernel moves and OpenGL draws, from one vertex buffer. Run it in the folder that holds particles.cl.
 *
 *     particles              a window, in which the mouse pulls them; Escape closes it
 *     particles FRAME.png    no window: they follow a scripted mouse for three seconds, and the last frame is saved
 */
#include "options.h"
#include "window.h"

#include <oclet/gl.h>
#include <oclet/oclet.h>

#include <math.h>
#include <stdio.h>

enum { COUNT = 200000, SIDE = 720, FRAME_RATE = 60 };

static const char vertex_shader[] = "#version 330 core\n"
                                    "layout(location = 0) in vec4 particle;\n"
                                    "out vec3 colour;\n"
                                    "void main() {\n"
                                    "    gl_Position = vec4(particle.xy, 0, 1);\n"
                                    "    float heat = smoothstep(0.3, 1.3, length(particle.zw));\n"
                                    "    colour = 0.3 * mix(vec3(0.15, 0.4, 1), vec3(1, 0.45, 0.1), heat);\n"
                                    "}\n";

static const char fragment_shader[] = "#version 330 core\n"
                                      "in vec3 colour;\n"
                                      "out vec4 pixel;\n"
                                      "void main() { pixel = vec4(colour, 1); }\n";

// Returns the vertex buffer.
static GLuint prepare_drawing(void) {
    use_shaders(vertex_shader, fragment_shader);
    GLuint layout, vertices;
    glGenVertexArrays(1, &layout);
    glBindVertexArray(layout);
    glGenBuffers(1, &vertices);
    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    glBufferData(GL_ARRAY_BUFFER, COUNT * sizeof(cl_float4), NULL, GL_DYNAMIC_DRAW);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    return vertices;
}

typedef struct swarm {
    oclet_queue *queue;
    oclet_program *program;
    oclet_buffer *particles;
} swarm;

static int start(const swarm *s) {
    return oclet_gl_acquire(s->queue, OCLET_GL_OBJECTS(s->particles), NULL) ||
           oclet_run(s->queue, oclet_program_kernel(s->program, "start"), OCLET_RANGE(COUNT), s->particles, COUNT) ||
           oclet_gl_release(s->queue, OCLET_GL_OBJECTS(s->particles), NULL);
}

static int move(const swarm *s, double x, double y, double seconds) {
    oclet_kernel *kernel = oclet_program_kernel(s->program, "move");
    cl_float2 target = {{(float)x, (float)y}};
    return oclet_gl_acquire(s->queue, OCLET_GL_OBJECTS(s->particles), NULL) ||
           oclet_run(s->queue, kernel, OCLET_RANGE(COUNT), s->particles, target, seconds) ||
           oclet_gl_release(s->queue, OCLET_GL_OBJECTS(s->particles), NULL);
}

static int follow_script(const swarm *s) {
    int failed = 0;
    for (int frame = 0; frame < 3 * FRAME_RATE && !failed; frame++) {
        double time = (double)frame / FRAME_RATE;
        failed = move(s, 0.25 * cos(2 * time), 0.25 * sin(2 * time), 1.0 / FRAME_RATE);
    }
    return failed;
}

static int animate(const swarm *s, window *w) {
    do {
        if (w->path ? follow_script(s) : move(s, w->pointer[0], w->pointer[1], fmin(w->seconds, 0.05)))
            return 1;
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_POINTS, 0, COUNT);
    } while (window_show(w));
    return 0;
}

static int run(window *w) {
    oclet_context *context = oclet_gl_context_create(NULL);
    swarm s = {
        oclet_queue_create(context, NULL),
        oclet_program_build(context, &(oclet_program_desc){.path = "particles.cl"}),
        oclet_gl_buffer(context, &(oclet_gl_buffer_desc){.name = prepare_drawing(), .type = OCLET_FLOAT4}),
    };
    int failed = start(&s);
    if (!failed) {
        printf("particles: %d, %s between %s and %s\n", COUNT,
               oclet_gl_get_info(s.particles)->shared ? "shared" : "copied",
               oclet_device_get_info(oclet_queue_get_info(s.queue)->device)->name,
               (const char *)glGetString(GL_RENDERER));
        failed = animate(&s, w);
    }
    if (failed)
        fprintf(stderr, "%s\n", oclet_last_error()->message);
    return oclet_context_close(context) || failed;
}

int main(int argc, char **argv) {
    window w = {"Particles", {SIDE, SIDE}};
    if (!options_read(argc, argv, (option[]){{0}}, &w.path)) {
        fputs("usage: particles [FRAME.png]\n", stderr);
        return 2;
    }
    if (!window_open(&w))
        return 1;
    int failed = run(&w);
    return window_close(&w) || failed;
}
