/* Real OpenGL objects, made and read by calls that the library does not use for it wherever there is a choice. */
#pragma once

#include "support/test.h"

#include <oclet/gl.h>

#include <epoxy/gl.h>

/* Makes a new context current, or skips the test. */
void gl_begin(bool es);

GLuint gl_buffer(size_t bytes, const void *data);

/* RGBA8, with 3 levels of zeros, or with 1 for a rectangle. `size` is that of level 0. It stays bound. */
GLuint gl_texture(GLenum target, const GLsizei size[3]);

/* It is also attached to the framebuffer that is left bound. */
GLuint gl_renderbuffer(GLenum format, GLsizei width, GLsizei height);

#define ACQUIRE(...) oclet_gl_acquire(test_queue(), OCLET_GL_OBJECTS(__VA_ARGS__), NULL)
#define RELEASE(...) oclet_gl_release(test_queue(), OCLET_GL_OBJECTS(__VA_ARGS__), NULL)
#define GL_BUFFER_OF(...) oclet_gl_buffer(test_context(), &(oclet_gl_buffer_desc){__VA_ARGS__})
#define GL_IMAGE_OF(...) oclet_gl_image(test_context(), &(oclet_gl_image_desc){__VA_ARGS__})
