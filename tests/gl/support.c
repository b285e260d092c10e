#include "support.h"

#include "headless.h"

#include <epoxy/egl.h>

void gl_begin(bool es) {
    oclet_platform *const *platforms;
    size_t count;
    assert_ok(oclet_platforms(&platforms, &count)); // some drivers fail to load after Mesa
    if (epoxy_has_egl() && eglGetCurrentContext())
        headless_end();
    skip_unless(headless_begin(es), "EGL has no surfaceless context");
}

GLuint gl_buffer(size_t bytes, const void *data) {
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, data, GL_STATIC_DRAW);
    return name;
}

GLuint gl_texture(GLenum target, const GLsizei size[3]) {
    GLuint name;
    GLsizei levels = target == GL_TEXTURE_RECTANGLE ? 1 : 3;
    glGenTextures(1, &name);
    glBindTexture(target, name);
    if (size[2])
        glTexStorage3D(target, levels, GL_RGBA8, size[0], size[1], size[2]);
    else if (size[1])
        glTexStorage2D(target, levels, GL_RGBA8, size[0], size[1]);
    else
        glTexStorage1D(target, levels, GL_RGBA8, size[0]);
    for (GLint level = 0; level < levels && epoxy_is_desktop_gl(); level++)
        glClearTexImage(name, level, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return name;
}

GLuint gl_renderbuffer(GLenum format, GLsizei width, GLsizei height) {
    GLuint name, framebuffer;
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorage(GL_RENDERBUFFER, format, width, height);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return name;
}
