/* A surface of 256 x 256 vertices, which a kernel moves in OpenGL's buffer. Run it in the folder that holds mesh.cl.
 *
 * Drag to turn it, and scroll to zoom. W shows the triangles, and P pauses. Given a file's name, it saves a frame and
 * opens no window.
 */
#include "options.h"
#include "window.h"

#include <oclet/gl.h>
#include <oclet/oclet.h>

#include <math.h>
#include <stdio.h>

static const char usage[] = "usage: mesh [--time SECONDS] [--turn YAW,PITCH] [--size WIDTH,HEIGHT] [FRAME.png]\n";

enum { SIDE = 256, STRIP = 2 * SIDE + 1, INDICES = (SIDE - 1) * STRIP, END_OF_STRIP = SIDE * SIDE };

typedef struct vertex {
    cl_float4 position, normal;
} vertex;

typedef struct view {
    double time, turn[2], zoom;
    bool wires, paused;
} view;

static const char vertex_shader[] = "#version 330 core\n"
                                    "layout(location = 0) in vec3 position;\n"
                                    "layout(location = 1) in vec3 upwards;\n"
                                    "uniform vec2 turn, lens;\n"
                                    "out vec3 normal;\n"
                                    "out float height;\n"
                                    "mat2 by(float a) { return mat2(cos(a), sin(a), -sin(a), cos(a)); }\n"
                                    "vec3 seen(vec3 v) {\n"
                                    "    v.xz = by(turn.x) * v.xz;\n"
                                    "    v.yz = by(turn.y) * v.yz;\n"
                                    "    return v;\n"
                                    "}\n"
                                    "void main() {\n"
                                    "    vec3 p = seen(position);\n"
                                    "    gl_Position = vec4(lens * p.xy, -p.z, 4 - p.z);\n"
                                    "    normal = seen(upwards);\n"
                                    "    height = position.y;\n"
                                    "}\n";

static const char fragment_shader[] =
    "#version 330 core\n"
    "in vec3 normal;\n"
    "in float height;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    vec3 water = mix(vec3(0.05, 0.3, 0.75), vec3(0.45, 0.95, 0.9), smoothstep(-0.08, 0.1, height));\n"
    "    float sun = abs(dot(normalize(normal), normalize(vec3(-0.5, 0.7, 0.6))));\n"
    "    pixel = vec4(water * (0.25 + 0.75 * sun) + 0.4 * pow(sun, 40), 1);\n"
    "}\n";

// A strip of triangles joins each row to the next. They never change, so the kernel has no part in them.
static void join_vertices(void) {
    static GLuint strips[SIDE - 1][STRIP];
    for (GLuint row = 0; row < SIDE - 1; row++) {
        for (GLuint i = 0; i < 2 * SIDE; i++)
            strips[row][i] = (row + i % 2) * SIDE + i / 2;
        strips[row][STRIP - 1] = END_OF_STRIP;
    }
    GLuint indices;
    glGenBuffers(1, &indices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof strips, strips, GL_STATIC_DRAW);
    glEnable(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(END_OF_STRIP);
}

// Returns the vertex buffer.
static GLuint prepare_drawing(void) {
    GLuint layout, vertices;
    glGenVertexArrays(1, &layout);
    glBindVertexArray(layout);
    glGenBuffers(1, &vertices);
    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    glBufferData(GL_ARRAY_BUFFER, sizeof(vertex[SIDE][SIDE]), NULL, GL_DYNAMIC_DRAW);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(vertex), NULL);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(vertex), (void *)offsetof(vertex, normal));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    join_vertices();
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.07f, 0.09f, 0.15f, 1);
    return vertices;
}

static void steer(view *v, const window *w) {
    v->wires ^= w->key == 'W';
    v->paused ^= w->key == 'P';
    v->time += v->paused ? 0 : w->seconds;
    v->turn[0] -= 2 * w->drag[0];
    v->turn[1] -= 2 * w->drag[1];
    v->zoom = fmin(fmax(v->zoom * pow(1.25, w->scroll), 0.25), 50);
}

static void draw(GLuint shaders, const view *v, const window *w) {
    float lens = (float)(3.2 * v->zoom);
    glUniform2f(glGetUniformLocation(shaders, "lens"), lens * (float)w->height / (float)w->width, lens);
    glUniform2f(glGetUniformLocation(shaders, "turn"), (float)v->turn[0], (float)v->turn[1]);
    glPolygonMode(GL_FRONT_AND_BACK, v->wires ? GL_LINE : GL_FILL);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElements(GL_TRIANGLE_STRIP, INDICES, GL_UNSIGNED_INT, NULL);
}

static int animate(oclet_context *context, view *v, window *w) {
    GLuint shaders = use_shaders(vertex_shader, fragment_shader);
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_program *program = oclet_program_build(context, &(oclet_program_desc){.path = "mesh.cl"});
    oclet_kernel *move = oclet_program_kernel(program, "move");
    // The kernel writes every vertex anew, so the old ones need not reach it.
    oclet_buffer *vertices = oclet_gl_buffer(
        context, &(oclet_gl_buffer_desc){.name = prepare_drawing(), .element_bytes = sizeof(vertex), .discard = true});
    do {
        steer(v, w);
        if (oclet_gl_acquire(queue, OCLET_GL_OBJECTS(vertices), NULL) ||
            oclet_run(queue, move, OCLET_RANGE(SIDE, SIDE), vertices, SIDE, v->time) ||
            oclet_gl_release(queue, OCLET_GL_OBJECTS(vertices), NULL))
            return 1;
        draw(shaders, v, w);
    } while (window_show(w));
    return 0;
}

int main(int argc, char **argv) {
    view v = {.turn = {0.5, 0.7}, .zoom = 1};
    window w = {"Mesh", {960, 720}};
    const option options[] = {{"--time", &v.time, 1}, {"--turn", v.turn, 2}, {"--size", w.size, 2}, {0}};
    if (!options_read(argc, argv, options, &w.path)) {
        fputs(usage, stderr);
        return 2;
    }
    if (!window_open(&w))
        return 1;
    oclet_context *context = oclet_gl_context_create(NULL);
    int failed = animate(context, &v, &w);
    if (failed)
        fprintf(stderr, "%s\n", oclet_last_error()->message);
    failed = oclet_context_close(context) || failed;
    return window_close(&w) || failed;
}
