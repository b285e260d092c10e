/* The fake's cl_khr_gl_sharing. It knows nothing of real OpenGL: a test tells it what there is.
 *
 * A shared object holds garbage except between the moments when its acquire and its release run, which take its
 * contents from `memory` and put them back. */
#pragma once

#include "fake.h"

#include <CL/cl_gl.h>

/* The EGL context that sharing contexts must name, and the name of the device that drives it. */
void fake_gl_set_context(void *context, void *display, const char *device_name);

/* Images are 2D, of CL_BGRA and CL_UNORM_INT8. Whatever has not been added is refused. */
typedef struct fake_gl_object {
    cl_GLuint name;
    cl_GLenum target; /* 0 for a buffer */
    cl_GLint level;
    void *memory;
    size_t size[2]; /* a buffer's is in bytes */
} fake_gl_object;

void fake_gl_add_object(fake_gl_object object);
