/* Particles that a kernel moves and OpenGL draws, from one vertex buffer. Run it in the folder that holds particles.cl.
 *
 *     particles              a window, in which the mouse pulls them; Escape closes it
 *     particles FRAME.png    no window: they follow a scripted mouse for three seconds, and the last frame is saved
 */
#include "headless.h"

#include <oclet/gl.h>
#include <oclet/picture.h>

#include <epoxy/gl.h> // before GLFW, which would include another OpenGL header

#include <GLFW/glfw3.h>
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

static void attach(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

// Returns the vertex buffer.
static GLuint prepare_drawing(void) {
    GLuint program = glCreateProgram(), layout, vertices;
    attach(program, GL_VERTEX_SHADER, vertex_shader);
    attach(program, GL_FRAGMENT_SHADER, fragment_shader);
    glLinkProgram(program);
    glUseProgram(program);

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

static void draw(int width, int height) {
    glViewport(0, 0, width, height);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_POINTS, 0, COUNT);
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

static int animate(const swarm *s, GLFWwindow *window) {
    for (double before = glfwGetTime(); !glfwWindowShouldClose(window) && !glfwGetKey(window, GLFW_KEY_ESCAPE);) {
        int width, height;
        double x, y, now = glfwGetTime();
        glfwGetWindowSize(window, &width, &height);
        glfwGetCursorPos(window, &x, &y);
        if (width > 0 && height > 0 && move(s, 2 * x / width - 1, 1 - 2 * y / height, fmin(now - before, 0.05)))
            return 1;
        before = now;
        glfwGetFramebufferSize(window, &width, &height);
        draw(width, height);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    return 0;
}

static int save_frame(const swarm *s, const char *path) {
    for (int frame = 0; frame < 3 * FRAME_RATE; frame++) {
        double time = (double)frame / FRAME_RATE;
        if (move(s, 0.25 * cos(2 * time), 0.25 * sin(2 * time), 1.0 / FRAME_RATE))
            return 1;
    }
    GLuint framebuffer, canvas;
    glGenRenderbuffers(1, &canvas);
    glBindRenderbuffer(GL_RENDERBUFFER, canvas);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIDE, SIDE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, canvas);
    draw(SIDE, SIDE);

    static unsigned char rows[SIDE][SIDE * 3]; // the bottom one first
    glReadPixels(0, 0, SIDE, SIDE, GL_RGB, GL_UNSIGNED_BYTE, rows);
    oclet_picture picture = {SIDE, SIDE, 3, OCLET_UCHAR, rows[SIDE - 1], .row_bytes = -(ptrdiff_t)sizeof rows[0]};
    return oclet_picture_save(&picture, path, NULL) != OCLET_OK;
}

// With OpenGL's context current.
static int run(GLFWwindow *window, const char *path) {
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
        failed = window ? animate(&s, window) : save_frame(&s, path);
    }
    if (failed)
        fprintf(stderr, "%s\n", oclet_last_error()->message);
    return oclet_context_close(context) || failed;
}

static GLFWwindow *open_window(void) {
    if (!glfwInit())
        return NULL;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(SIDE, SIDE, "Particles", NULL, NULL);
    if (window) {
        glfwMakeContextCurrent(window);
        glfwSwapInterval(1);
        glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE);
    }
    return window;
}

int main(int argc, char **argv) {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        fprintf(stderr, "usage: particles [FRAME.png]\n");
        return 2;
    }
    GLFWwindow *window = NULL;
    if (argc == 2 ? !headless_begin(false) : !(window = open_window())) {
        fprintf(stderr, argc == 2 ? "EGL has no surfaceless OpenGL 3.3\n"
                                  : "cannot open a window with OpenGL 3.3; `particles FRAME.png` needs none\n");
        return 1;
    }
    int failed = run(window, argv[1]);
    if (window)
        glfwTerminate();
    else
        headless_end();
    return failed;
}
