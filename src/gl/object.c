/* Making buffers and images of OpenGL's objects. */
#include "base/util.h"
#include "gl/opengl.h"
#include "gl/sharing.h"

#include <oclet/addon.h>
#include <oclet/object.h>

const oclet_foreign_api opengl_api = {"OpenGL", "oclet_gl_acquire", sizeof(gl_object)};

// NULL, and so a copy, if the driver refuses. It may for a level above 0, an incomplete texture or an unusual format.
static cl_mem share(oclet_context *context, const gl_object *object, oclet_access access) {
    if (object->bytes == 0 || !oclet_gl_context_shares(context))
        return NULL;
    cl_mem_flags flags = access == OCLET_READ_ONLY    ? CL_MEM_READ_ONLY
                         : access == OCLET_WRITE_ONLY ? CL_MEM_WRITE_ONLY
                                                      : CL_MEM_READ_WRITE;
    const oclet_gl_info *gl = &object->info;
    cl_context handle = oclet_context_handle(context);
    cl_int code;
    if (gl->kind == OCLET_GL_TEXTURE) {
        __typeof__(clCreateFromGLTexture) *create = DRIVER_FUNCTION(clCreateFromGLTexture);
        return create ? create(handle, flags, gl->target, gl->level, gl->name, &code) : NULL;
    }
    __typeof__(clCreateFromGLBuffer) *create = gl->kind == OCLET_GL_BUFFER
                                                   ? DRIVER_FUNCTION(clCreateFromGLBuffer)
                                                   : DRIVER_FUNCTION(clCreateFromGLRenderbuffer);
    return create ? create(handle, flags, gl->name, &code) : NULL;
}

static oclet_status describe(oclet_context *context, gl_object *object, oclet_access access, const char *call) {
    TRY(oclet_check_argument(context, "context", NULL, call, "the context"));
    if ((unsigned)access > OCLET_WRITE_ONLY)
        return FAIL_INVALID("%s: %d is not an oclet_access", call, (int)access);
    TRY(opengl_begin(call));
    return opengl_describe(object, context, access);
}

// `shared` is the handle that `made` has adopted, or NULL if it is a copy.
static void *finish(void *made, cl_mem shared, gl_object *object) {
    if (shared)
        DRIVER_FUNCTION(clReleaseMemObject)(shared);
    object->handle = shared;
    object->info.shared = shared != NULL;
    if (!made || oclet_foreign_attach(made, &opengl_api, object) == OCLET_OK)
        return made;
    oclet_release(made);
    return NULL;
}

static oclet_status count_elements(const gl_object *object, oclet_buffer_desc *plain) {
    size_t element_bytes = plain->type == OCLET_STRUCT ? plain->element_bytes : oclet_type_size(plain->type);
    if (element_bytes == 0)
        return FAIL_INVALID("oclet_gl_buffer: give a type, or element_bytes");
    if (object->bytes % element_bytes != 0)
        return FAIL_INVALID("OpenGL buffer %u has %zu bytes, which is no whole number of %zu-byte elements",
                            object->info.name, object->bytes, element_bytes);
    plain->count = object->bytes / element_bytes;
    return OCLET_OK;
}

oclet_buffer *oclet_gl_buffer(oclet_context *context, const oclet_gl_buffer_desc *desc) {
    desc = desc ? desc : &(const oclet_gl_buffer_desc){0};
    gl_object object = {{OCLET_GL_BUFFER, desc->name}, desc->discard};
    oclet_buffer_desc plain = {desc->label, desc->type, desc->element_bytes, .access = desc->access};
    if (describe(context, &object, desc->access, __func__) != OCLET_OK || count_elements(&object, &plain) != OCLET_OK)
        return oclet_buffer_constructed(NULL);
    cl_mem shared = share(context, &object, desc->access);
    oclet_buffer *made = shared ? oclet_buffer_adopt(context, shared, &plain) : oclet_buffer_create(context, &plain);
    return oclet_buffer_constructed(finish(made, shared, &object));
}

static oclet_image *create_copy(oclet_context *context, const gl_object *object, const oclet_gl_image_desc *desc) {
    if (!epoxy_is_desktop_gl()) {
        oclet_set_error(OCLET_ERROR_UNSUPPORTED, CL_SUCCESS,
                        "the driver does not share %s %u, and OpenGL ES has no call that would copy it",
                        opengl_kind_name(object), object->info.name);
        return NULL;
    }
    const oclet_image_desc plain = {
        .label = desc->label,
        .rank = object->rank,
        .size = {object->size[0], object->size[1], object->size[2]},
        .array = object->image_kind == OCLET_IMAGE_1D_ARRAY || object->image_kind == OCLET_IMAGE_2D_ARRAY,
        .format = object->format,
        .access = desc->access,
    };
    return oclet_image_create(context, &plain);
}

oclet_image *oclet_gl_image(oclet_context *context, const oclet_gl_image_desc *desc) {
    desc = desc ? desc : &(const oclet_gl_image_desc){0};
    oclet_gl_kind kind = desc->target == GL_RENDERBUFFER ? OCLET_GL_RENDERBUFFER : OCLET_GL_TEXTURE;
    gl_object object = {{kind, desc->name, desc->target ? desc->target : GL_TEXTURE_2D, desc->level}, desc->discard};
    if (describe(context, &object, desc->access, __func__) != OCLET_OK)
        return NULL;
    cl_mem shared = share(context, &object, desc->access);
    return finish(shared ? oclet_image_adopt(context, shared, desc->label) : create_copy(context, &object, desc),
                  shared, &object);
}

const oclet_gl_info *oclet_gl_get_info(const void *object) {
    const gl_object *record = oclet_foreign_record(object, &opengl_api);
    return record ? &record->info : NULL;
}
