#include "window.h" // before GLFW, which would include another OpenGL header

#include "headless.h"

#include <oclet/picture.h>

#include <GLFW/glfw3.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_SIDE = 8192 };

static void attach_shader(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

GLuint use_shaders(const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    glUseProgram(program);
    return program;
}

GLuint attach_renderbuffer(GLenum target, GLenum attachment, GLenum format, int width, int height) {
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, width, height);
    glFramebufferRenderbuffer(target, attachment, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

static bool open_in_memory(const window *self) {
    if (!headless_begin(false)) {
        fputs("EGL has no surfaceless OpenGL 3.3\n", stderr);
        return false;
    }
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_renderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RGBA8, self->width, self->height);
    attach_renderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, self->width, self->height);
    glViewport(0, 0, self->width, self->height);
    return true;
}

static bool save(const window *self) {
    size_t width = (size_t)self->width, height = (size_t)self->height, row_bytes = 3 * width;
    unsigned char *rows = malloc(height * row_bytes); // the bottom one first
    if (!rows) {
        perror(self->path);
        return false;
    }
    GLint drawn;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &drawn);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)drawn);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, self->width, self->height, GL_RGB, GL_UNSIGNED_BYTE, rows);
    oclet_picture picture = {width, height, 3, OCLET_UCHAR, rows + (height - 1) * row_bytes, -(ptrdiff_t)row_bytes};
    bool saved = oclet_picture_save(&picture, self->path, NULL) == OCLET_OK;
    if (!saved)
        fprintf(stderr, "%s\n", oclet_last_error()->message);
    free(rows);
    return saved;
}

static void on_resize(GLFWwindow *handle, int width, int height) {
    window *self = glfwGetWindowUserPointer(handle);
    self->width = width > 0 ? width : 1;
    self->height = height > 0 ? height : 1;
    glViewport(0, 0, self->width, self->height);
}

static void on_pointer(GLFWwindow *handle, double x, double y) {
    window *self = glfwGetWindowUserPointer(handle);
    int width, height; // in the pointer's units, which on a dense screen are not pixels
    glfwGetWindowSize(handle, &width, &height);
    if (width == 0 || height == 0)
        return;
    const double now[] = {2 * x / width - 1, 1 - 2 * y / height};
    for (int axis = 0; axis < 2; axis++) {
        if (glfwGetMouseButton(handle, GLFW_MOUSE_BUTTON_LEFT))
            self->drag[axis] += now[axis] - self->pointer[axis];
        self->pointer[axis] = now[axis];
    }
}

static void on_scroll(GLFWwindow *handle, double across, double up) {
    (void)across;
    window *self = glfwGetWindowUserPointer(handle);
    self->scroll += up;
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    window *self = glfwGetWindowUserPointer(handle);
    if (key == GLFW_KEY_ESCAPE)
        glfwSetWindowShouldClose(handle, GLFW_TRUE);
    if (action == GLFW_PRESS && key >= GLFW_KEY_A && key <= GLFW_KEY_Z)
        self->key = key;
}

static bool open_on_screen(window *self) {
    if (glfwInit()) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        self->handle = glfwCreateWindow(self->width, self->height, self->title, NULL, NULL);
    }
    if (!self->handle) {
        fputs("cannot open a window with OpenGL 3.3; to save a frame without one, name a .png file\n", stderr);
        glfwTerminate();
        return false;
    }
    glfwMakeContextCurrent(self->handle);
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(self->handle, self);
    glfwSetFramebufferSizeCallback(self->handle, on_resize);
    glfwSetCursorPosCallback(self->handle, on_pointer);
    glfwSetScrollCallback(self->handle, on_scroll);
    glfwSetKeyCallback(self->handle, on_key);
    glfwGetFramebufferSize(self->handle, &self->width, &self->height);
    return true;
}

bool window_open(window *self) {
    if (self->size[0] < 1 || self->size[1] < 1 || self->size[0] > MAX_SIDE || self->size[1] > MAX_SIDE) {
        fprintf(stderr, "the width and the height must be from 1 to %d\n", MAX_SIDE);
        return false;
    }
    self->width = (int)self->size[0];
    self->height = (int)self->size[1];
    return self->path ? open_in_memory(self) : open_on_screen(self);
}

bool window_show(window *self) {
    if (self->path) {
        self->failed = !save(self);
        return false;
    }
    glfwSwapBuffers(self->handle);
    self->drag[0] = self->drag[1] = self->scroll = 0;
    self->key = 0;
    if (self->still)
        glfwWaitEvents();
    else
        glfwPollEvents();
    self->seconds = glfwGetTime() - self->clock;
    self->clock += self->seconds;
    return !glfwWindowShouldClose(self->handle);
}

void window_set_title(const window *self, const char *title) {
    if (self->handle)
        glfwSetWindowTitle(self->handle, title);
}

int window_close(window *self) {
    if (self->path)
        headless_end();
    else
        glfwTerminate();
    return self->failed;
}
