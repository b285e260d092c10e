/* Asking OpenGL about its objects. */
#include "base/util.h"
#include "gl/opengl.h"

typedef struct texture_target {
    GLenum target, binding;
    oclet_image_kind kind;
    unsigned rank;
} texture_target;

static const texture_target targets[] = {
    {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D, OCLET_IMAGE_1D, 1},
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, OCLET_IMAGE_2D, 2},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, OCLET_IMAGE_3D, 3},
    {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY, OCLET_IMAGE_1D_ARRAY, 2},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, OCLET_IMAGE_2D_ARRAY, 3},
    {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE, OCLET_IMAGE_2D, 2},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, OCLET_IMAGE_2D, 2},
};

// For each kind of channel, narrowest first.
static const struct {
    GLint kind, bits;
    cl_channel_type type;
    GLenum pixel_type;
} channel_types[] = {
    {GL_UNSIGNED_NORMALIZED, 8, CL_UNORM_INT8, GL_UNSIGNED_BYTE},
    {GL_UNSIGNED_NORMALIZED, 16, CL_UNORM_INT16, GL_UNSIGNED_SHORT},
    {GL_SIGNED_NORMALIZED, 8, CL_SNORM_INT8, GL_BYTE},
    {GL_SIGNED_NORMALIZED, 16, CL_SNORM_INT16, GL_SHORT},
    {GL_FLOAT, 16, CL_HALF_FLOAT, GL_HALF_FLOAT},
    {GL_FLOAT, 32, CL_FLOAT, GL_FLOAT},
    {GL_INT, 8, CL_SIGNED_INT8, GL_BYTE},
    {GL_INT, 16, CL_SIGNED_INT16, GL_SHORT},
    {GL_INT, 32, CL_SIGNED_INT32, GL_INT},
    {GL_UNSIGNED_INT, 8, CL_UNSIGNED_INT8, GL_UNSIGNED_BYTE},
    {GL_UNSIGNED_INT, 16, CL_UNSIGNED_INT16, GL_UNSIGNED_SHORT},
    {GL_UNSIGNED_INT, 32, CL_UNSIGNED_INT32, GL_UNSIGNED_INT},
};

static const struct {
    GLint channels;
    cl_channel_order order;
    GLenum pixel_format, integer_format;
} channel_orders[] = {
    {1, CL_R, GL_RED, GL_RED_INTEGER},
    {2, CL_RG, GL_RG, GL_RG_INTEGER},
    {4, CL_RGBA, GL_RGBA, GL_RGBA_INTEGER},
};

const char *opengl_kind_name(const gl_object *object) {
    static const char *const names[] = {
        [OCLET_GL_BUFFER] = "buffer", [OCLET_GL_TEXTURE] = "texture", [OCLET_GL_RENDERBUFFER] = "renderbuffer"};
    return names[object->info.kind];
}

// There is a flag for each kind of error, and a lost context may never run out of them.
static GLenum take_error(void) {
    GLenum first = glGetError();
    for (int left = 8; first != GL_NO_ERROR && left > 0 && glGetError() != GL_NO_ERROR;)
        left--;
    return first;
}

oclet_status opengl_check(const gl_object *object, const char *doing) {
    GLenum error = take_error();
    if (error == GL_NO_ERROR)
        return OCLET_OK;
    return FAIL(error == GL_OUT_OF_MEMORY ? OCLET_ERROR_OUT_OF_MEMORY : OCLET_ERROR_INVALID,
                "cannot %s OpenGL %s %u: OpenGL error 0x%04x", doing, opengl_kind_name(object), object->info.name,
                error);
}

oclet_status opengl_begin(const char *call) {
    if (!glGetString(GL_VERSION))
        return FAIL_INVALID("%s: no OpenGL context is current on this thread", call);
    if (epoxy_gl_version() < (epoxy_is_desktop_gl() ? 32 : 31))
        return FAIL(OCLET_ERROR_UNSUPPORTED, "%s: needs OpenGL 3.2 or OpenGL ES 3.1, but the version is %s", call,
                    (const char *)glGetString(GL_VERSION));
    take_error();
    return OCLET_OK;
}

static oclet_status refuse(const gl_object *object, oclet_status status, const char *reason) {
    return FAIL(status, "OpenGL %s %u %s", opengl_kind_name(object), object->info.name, reason);
}

static GLenum level_target(const gl_object *object) {
    return object->info.kind == OCLET_GL_RENDERBUFFER ? GL_TEXTURE_2D : object->info.target;
}

static const texture_target *find_target(const gl_object *object) {
    GLenum target = level_target(object);
    if (target == GL_TEXTURE_CUBE_MAP)
        return NULL;
    if (target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z)
        target = GL_TEXTURE_CUBE_MAP;
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (targets[i].target == target)
            return &targets[i];
    return NULL;
}

// OpenGL gives no direct way to write a renderbuffer's pixels, hence the texture.
texture_binding opengl_bind_texture(const gl_object *object) {
    const texture_target *target = find_target(object);
    texture_binding binding = {level_target(object), target->target, opengl_get(target->binding)};
    if (object->info.kind == OCLET_GL_TEXTURE) {
        glBindTexture(binding.bind_target, object->info.name);
        return binding;
    }
    glGenTextures(1, &binding.temporary);
    glBindTexture(GL_TEXTURE_2D, binding.temporary);
    GLuint source = opengl_get(GL_PIXEL_UNPACK_BUFFER_BINDING);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, object->internal_format, (GLsizei)object->size[0], (GLsizei)object->size[1], 0,
                 object->pixel_format, object->pixel_type, NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, source);
    return binding;
}

void opengl_unbind_texture(texture_binding binding) {
    glBindTexture(binding.bind_target, binding.previous);
    glDeleteTextures(1, &binding.temporary);
}

static oclet_status describe_buffer(gl_object *object) {
    if (!glIsBuffer(object->info.name))
        return refuse(object, OCLET_ERROR_INVALID, "does not exist, or has never been bound");
    GLuint previous = opengl_get(GL_COPY_READ_BUFFER_BINDING);
    GLint64 bytes = 0;
    glBindBuffer(GL_COPY_READ_BUFFER, object->info.name);
    glGetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &bytes);
    glBindBuffer(GL_COPY_READ_BUFFER, previous);
    object->bytes = (size_t)bytes;
    return opengl_check(object, "measure");
}

// What OpenGL says of a level or a renderbuffer.
enum { WIDTH, HEIGHT, DEPTH, INTERNAL_FORMAT, RED_BITS, GREEN_BITS, BLUE_BITS, ALPHA_BITS, CHANNEL_KIND, FACT_COUNT };

static oclet_status ask_texture(const gl_object *object, GLint facts[FACT_COUNT]) {
    static const GLenum questions[FACT_COUNT] = {
        GL_TEXTURE_WIDTH,           GL_TEXTURE_HEIGHT,     GL_TEXTURE_DEPTH,
        GL_TEXTURE_INTERNAL_FORMAT, GL_TEXTURE_RED_SIZE,   GL_TEXTURE_GREEN_SIZE,
        GL_TEXTURE_BLUE_SIZE,       GL_TEXTURE_ALPHA_SIZE, GL_TEXTURE_RED_TYPE};
    if (!glIsTexture(object->info.name))
        return refuse(object, OCLET_ERROR_INVALID, "does not exist, or has never been bound");
    texture_binding binding = opengl_bind_texture(object);
    bool bound = take_error() == GL_NO_ERROR;
    GLint compressed = 0;
    glGetTexLevelParameteriv(binding.target, object->info.level, GL_TEXTURE_COMPRESSED, &compressed);
    for (size_t i = 0; i < FACT_COUNT; i++)
        glGetTexLevelParameteriv(binding.target, object->info.level, questions[i], &facts[i]);
    opengl_unbind_texture(binding);
    bool answered = take_error() == GL_NO_ERROR;
    if (!bound)
        return refuse(object, OCLET_ERROR_INVALID, "was made for another target");
    if (!answered || facts[WIDTH] == 0)
        return FAIL_INVALID("OpenGL texture %u has no level %d", object->info.name, object->info.level);
    return compressed ? refuse(object, OCLET_ERROR_UNSUPPORTED, "is compressed") : OCLET_OK;
}

// Only a framebuffer can say what kind of number a renderbuffer holds, and NVIDIA's fails to if it is signed and
// normalised. Those formats have consecutive codes.
static GLint renderbuffer_channel_kind(GLuint name, GLint format) {
    if (format >= GL_RED_SNORM && format <= GL_RGBA16_SNORM)
        return GL_SIGNED_NORMALIZED;
    GLuint previous = opengl_get(GL_READ_FRAMEBUFFER_BINDING), framebuffer;
    GLint kind = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    glGetFramebufferAttachmentParameteriv(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                          GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, &kind);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, previous);
    glDeleteFramebuffers(1, &framebuffer);
    return kind;
}

static oclet_status ask_renderbuffer(const gl_object *object, GLint facts[FACT_COUNT]) {
    static const GLenum questions[FACT_COUNT] = {
        GL_RENDERBUFFER_WIDTH,     GL_RENDERBUFFER_HEIGHT,     [INTERNAL_FORMAT] = GL_RENDERBUFFER_INTERNAL_FORMAT,
        GL_RENDERBUFFER_RED_SIZE,  GL_RENDERBUFFER_GREEN_SIZE, GL_RENDERBUFFER_BLUE_SIZE,
        GL_RENDERBUFFER_ALPHA_SIZE};
    if (!glIsRenderbuffer(object->info.name))
        return refuse(object, OCLET_ERROR_INVALID, "does not exist, or has never been bound");
    GLuint previous = opengl_get(GL_RENDERBUFFER_BINDING);
    GLint samples = 0;
    glBindRenderbuffer(GL_RENDERBUFFER, object->info.name);
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_SAMPLES, &samples);
    for (size_t i = 0; i < FACT_COUNT; i++)
        if (questions[i])
            glGetRenderbufferParameteriv(GL_RENDERBUFFER, questions[i], &facts[i]);
    glBindRenderbuffer(GL_RENDERBUFFER, previous);
    if (facts[WIDTH] == 0 || object->info.level != 0)
        return refuse(object, OCLET_ERROR_INVALID, facts[WIDTH] ? "has only level 0" : "has no storage");
    if (samples > 0)
        return refuse(object, OCLET_ERROR_UNSUPPORTED, "is multisampled; resolve it into one that is not");
    facts[CHANNEL_KIND] = facts[RED_BITS] ? renderbuffer_channel_kind(object->info.name, facts[INTERNAL_FORMAT]) : 0;
    return opengl_check(object, "measure");
}

// The narrowest that loses nothing and that the device supports; OpenGL converts to and from it. If there is none, it
// leaves the widest, for making the image to refuse.
static oclet_status choose_format(gl_object *object, const GLint facts[FACT_COUNT], oclet_context *context,
                                  oclet_access access) {
    GLint bits = 0, channels = 0, kind = facts[CHANNEL_KIND];
    for (int i = RED_BITS; i <= ALPHA_BITS; i++) {
        bits = MAX(bits, facts[i]);
        channels += facts[i] > 0;
    }
    size_t t = 0;
    while (t < COUNT_OF(channel_types) && (channel_types[t].kind != kind || channel_types[t].bits < bits))
        t++;
    if (facts[RED_BITS] == 0 || t == COUNT_OF(channel_types))
        return refuse(object, OCLET_ERROR_UNSUPPORTED, "does not have a red, green, blue and alpha format");
    bool srgb = object->internal_format == GL_SRGB8_ALPHA8 || object->internal_format == GL_SRGB8 ||
                object->internal_format == GL_SRGB_ALPHA || object->internal_format == GL_SRGB;
    object->pixel_type = channel_types[t].pixel_type;
    for (size_t o = 0; o < COUNT_OF(channel_orders); o++) {
        bool integer = kind == GL_INT || kind == GL_UNSIGNED_INT;
        object->pixel_format = integer ? channel_orders[o].integer_format : channel_orders[o].pixel_format;
        object->format = (cl_image_format){srgb ? CL_sRGBA : channel_orders[o].order, channel_types[t].type};
        if (channel_orders[o].channels >= channels &&
            oclet_image_format_supported(context, object->image_kind, access, object->format))
            break;
    }
    return OCLET_OK;
}

static oclet_status ask_image(const gl_object *object, GLint facts[FACT_COUNT]) {
    return object->info.kind == OCLET_GL_TEXTURE ? ask_texture(object, facts) : ask_renderbuffer(object, facts);
}

oclet_status opengl_describe(gl_object *object, oclet_context *context, oclet_access access) {
    if (object->info.kind == OCLET_GL_BUFFER)
        return describe_buffer(object);
    const texture_target *target = find_target(object);
    if (!target)
        return FAIL_INVALID("oclet_gl_image: 0x%04x is not one of the targets that it takes%s", object->info.target,
                            object->info.target == GL_TEXTURE_CUBE_MAP ? "; name a face" : "");
    GLint facts[FACT_COUNT] = {0};
    TRY(ask_image(object, facts));
    object->image_kind = target->kind;
    object->rank = target->rank;
    object->internal_format = facts[INTERNAL_FORMAT];
    TRY(choose_format(object, facts, context, access));
    object->bytes = oclet_image_format_bytes(object->format);
    for (unsigned d = 0; d < 3; d++)
        object->bytes *= object->size[d] = d < target->rank ? (size_t)facts[WIDTH + d] : 1;
    return OCLET_OK;
}

oclet_status opengl_check_storage(const gl_object *object) {
    bool is_same;
    if (object->info.kind == OCLET_GL_BUFFER) {
        gl_object now = *object;
        TRY(describe_buffer(&now));
        is_same = now.bytes == object->bytes;
    } else {
        GLint facts[FACT_COUNT] = {0};
        TRY(ask_image(object, facts));
        is_same = facts[INTERNAL_FORMAT] == object->internal_format;
        for (unsigned d = 0; d < object->rank; d++)
            is_same &= (size_t)facts[WIDTH + d] == object->size[d];
    }
    return is_same ? OCLET_OK
                   : refuse(object, OCLET_ERROR_INVALID,
                            "has been given another size or format; release Oclet's object for it, and make a new one");
}
