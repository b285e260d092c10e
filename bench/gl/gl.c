/* Acquiring and releasing OpenGL's objects, beside copying them there and back by hand. */
#include "headless.h"
#include "pair.h"

#include <oclet/gl.h>

#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct workbench {
    GLsizei width, height;
    size_t size[3], bytes;
    oclet_buffer *buffer;
    oclet_image *image;
    cl_mem bare_buffer, bare_image;
    cl_uint *host;
};

static const size_t zero[3];
static const cl_uint mark = 0xff0000ff; // opaque red

// A command writes to each, so that it has to go back.
static int share_buffer(const workbench *w) {
    return oclet_gl_acquire(bench_queue(), OCLET_GL_OBJECTS(w->buffer), NULL) ||
           oclet_fill(bench_queue(), w->buffer, 0, 1, &mark, 1, NULL) ||
           oclet_gl_release(bench_queue(), OCLET_GL_OBJECTS(w->buffer), NULL);
}

static int share_texture(const workbench *w) {
    return oclet_gl_acquire(bench_queue(), OCLET_GL_OBJECTS(w->image), NULL) ||
           oclet_image_fill(bench_queue(), w->image, OCLET_REGION(OCLET_SIZE(1, 1)), (oclet_color){1, 0, 0, 1}, NULL) ||
           oclet_gl_release(bench_queue(), OCLET_GL_OBJECTS(w->image), NULL);
}

static int copy_buffer(const workbench *w) {
    cl_command_queue queue = bench_bare_queue();
    void *mapped = glMapBuffer(GL_ARRAY_BUFFER, GL_READ_WRITE);
    return clEnqueueWriteBuffer(queue, w->bare_buffer, CL_TRUE, 0, w->bytes, mapped, 0, NULL, NULL) ||
           clEnqueueFillBuffer(queue, w->bare_buffer, &mark, 4, 0, 4, 0, NULL, NULL) ||
           clEnqueueReadBuffer(queue, w->bare_buffer, CL_TRUE, 0, w->bytes, mapped, 0, NULL, NULL) ||
           !glUnmapBuffer(GL_ARRAY_BUFFER);
}

static int copy_texture(const workbench *w) {
    cl_command_queue queue = bench_bare_queue();
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, w->host);
    MUST(clEnqueueWriteImage(queue, w->bare_image, CL_TRUE, zero, w->size, 0, 0, w->host, 0, NULL, NULL) ||
         clEnqueueFillImage(queue, w->bare_image, &(cl_float4){{1, 0, 0, 1}}, zero, (size_t[]){1, 1, 1}, 0, NULL,
                            NULL) ||
         clEnqueueReadImage(queue, w->bare_image, CL_TRUE, zero, w->size, 0, 0, w->host, 0, NULL, NULL));
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, w->width, w->height, GL_RGBA, GL_UNSIGNED_BYTE, w->host);
    return 0;
}

PAIR(buffer, share_buffer(w), copy_buffer(w))
PAIR(texture, share_texture(w), copy_texture(w))

static void time_size(size_t width, size_t height, const char *detail) {
    workbench w = {(GLsizei)width, (GLsizei)height, {width, height, 1}, 4 * width * height};
    REQUIRE(w.host = malloc(w.bytes));
    memset(w.host, 1, w.bytes);
    GLuint names[2];
    glGenBuffers(1, &names[0]);
    glBindBuffer(GL_ARRAY_BUFFER, names[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)w.bytes, w.host, GL_DYNAMIC_DRAW);
    glGenTextures(1, &names[1]);
    glBindTexture(GL_TEXTURE_2D, names[1]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, w.width, w.height, 0, GL_RGBA, GL_UNSIGNED_BYTE, w.host);

    oclet_context *context = bench_context();
    w.buffer = oclet_gl_buffer(context, &(oclet_gl_buffer_desc){.name = names[0], .type = OCLET_UINT});
    w.image = oclet_gl_image(context, &(oclet_gl_image_desc){.name = names[1]});
    w.bare_buffer =
        oclet_buffer_handle(oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_UCHAR, .count = w.bytes}));
    w.bare_image = oclet_image_handle(oclet_image_create(context, &(oclet_image_desc){OCLET_SIZE(width, height)}));

    MUST(share_buffer(&w) || share_texture(&w));
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, 8, w.host);
    REQUIRE(w.host[0] == mark && w.host[1] == 0x01010101);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, w.host);
    REQUIRE(w.host[0] == mark && w.host[1] == 0x01010101);
    pair_time(&buffer, &w, 1, detail);
    pair_time(&texture, &w, 1, detail);
    oclet_release(w.buffer);
    oclet_release(w.image);
    free(w.host);
}

BENCH(opengl) {
    if (!bench_device()->images || !headless_begin(false)) {
        puts("  skipped: it needs images, and a surfaceless context from EGL");
        return;
    }
    time_size(13, 7, "13 x 7");
    time_size(1913, 1073, "1913 x 1073");
    headless_end();
}
