/* Every fault at every point of copying to and from real OpenGL. */
#include "headless.h"
#include "workloads.h"

#include <oclet/gl.h>

#include <epoxy/gl.h>

static GLuint buffer_name, texture_name;

static oclet_status use_opengl(oclet_context *context) {
    glBufferSubData(GL_ARRAY_BUFFER, 0, 2 * sizeof(cl_int), (cl_int[]){1, 2});
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &(cl_int){3});
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *buffer = oclet_gl_buffer(context, &(oclet_gl_buffer_desc){.name = buffer_name, .type = OCLET_INT});
    oclet_image *image = oclet_gl_image(context, &(oclet_gl_image_desc){.name = texture_name});
    TRY(oclet_gl_acquire(queue, OCLET_GL_OBJECTS(buffer, image), NULL));
    TRY(oclet_image_copy_to_buffer(queue, buffer, 0, image, NULL, NULL));
    TRY(oclet_image_copy_from_buffer(queue, image, NULL, buffer, 1, NULL));
    TRY(oclet_gl_release(queue, OCLET_GL_OBJECTS(buffer, image), NULL));
    cl_int items[2], pixel;
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof items, items);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    EXPECT(items[0] == 3 && items[1] == 2 && pixel == 2 && glGetError() == GL_NO_ERROR);
    return OCLET_OK;
}

TEST(opengl) {
    skip_unless(test_device()->images, "the device has no images"); // some drivers also fail to load after Mesa
    assert_ok(test_close_context());
    skip_unless(headless_begin(false), "EGL has no surfaceless context");
    glGenBuffers(1, &buffer_name);
    glBindBuffer(GL_ARRAY_BUFFER, buffer_name);
    glBufferData(GL_ARRAY_BUFFER, 2 * sizeof(cl_int), NULL, GL_DYNAMIC_DRAW);
    glGenTextures(1, &texture_name);
    glBindTexture(GL_TEXTURE_2D, texture_name);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1);
    sweep_calls_memory_and_files(use_opengl);
    headless_end();
}
