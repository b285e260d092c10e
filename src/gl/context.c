/* Finding the device that drives the current OpenGL context. */
#include "base/util.h"
#include "gl/opengl.h"
#include "gl/sharing.h"

#include <stdlib.h>
#include <string.h>

#if defined(_WIN32)
#include <epoxy/wgl.h>
#elif defined(__APPLE__)
#include <OpenGL/OpenGL.h>
#else
#include <epoxy/egl.h>
#if EPOXY_HAS_GLX
#include <epoxy/glx.h>
#endif
#endif

enum { APPLE_SHARE_GROUP = 0x10000000 }; // CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE

// Up to two pairs, and a 0.
typedef struct gl_properties {
    cl_context_properties list[5];
} gl_properties;

#define PAIR(name, value) name, (cl_context_properties)(value)

static gl_properties current_properties(void) {
#if defined(_WIN32)
    return (gl_properties){{PAIR(CL_GL_CONTEXT_KHR, wglGetCurrentContext()), PAIR(CL_WGL_HDC_KHR, wglGetCurrentDC())}};
#elif defined(__APPLE__)
    return (gl_properties){{PAIR(APPLE_SHARE_GROUP, CGLGetShareGroup(CGLGetCurrentContext()))}};
#else
    if (epoxy_has_egl() && eglGetCurrentContext())
        return (gl_properties){
            {PAIR(CL_GL_CONTEXT_KHR, eglGetCurrentContext()), PAIR(CL_EGL_DISPLAY_KHR, eglGetCurrentDisplay())}};
#if EPOXY_HAS_GLX
    if (glXGetCurrentContext())
        return (gl_properties){
            {PAIR(CL_GL_CONTEXT_KHR, glXGetCurrentContext()), PAIR(CL_GLX_DISPLAY_KHR, glXGetCurrentDisplay())}};
#endif
    return (gl_properties){{0}};
#endif
}

// Only a device that names the extension may be asked: others accept the calls, and then crash.
static bool drives(oclet_device *device, const gl_properties *gl) {
    const oclet_device_info *info = oclet_device_get_info(device);
    if (!info->gl_sharing || !gl->list[0])
        return false;
    if (gl->list[0] == APPLE_SHARE_GROUP) // any GPU may join a share group
        return info->type == OCLET_DEVICE_GPU;
    __typeof__(clGetGLContextInfoKHR) *ask =
        (__typeof__(ask))oclet_platform_function(info->platform, "clGetGLContextInfoKHR");
    cl_context_properties list[2 + COUNT_OF(gl->list)] = {
        PAIR(CL_CONTEXT_PLATFORM, oclet_platform_handle(info->platform))};
    memcpy(list + 2, gl->list, sizeof gl->list);
    cl_device_id current = NULL;
    size_t bytes = 0;
    return ask && ask(list, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof(cl_device_id), &current, &bytes) == 0 &&
           bytes > 0 && current == oclet_device_handle(device);
}

// OpenGL's properties, and then the user's own.
static oclet_context *create_sharing(oclet_context_desc desc, const gl_properties *gl) {
    size_t ours = gl->list[2] ? 4 : 2, theirs = 0;
    while (desc.properties && desc.properties[theirs])
        theirs += 2;
    cl_context_properties *joined = calloc(ours + theirs + 1, sizeof *joined);
    if (!joined)
        return NULL;
    for (size_t i = 0; i < ours + theirs; i++)
        joined[i] = i < ours ? gl->list[i] : desc.properties[i - ours];
    desc.properties = joined;
    oclet_context *context = oclet_context_create(&desc);
    free(joined);
    return context;
}

// Narrows the devices that the descriptor allows, in `devices`, to those of a sharing context, and returns how many.
static size_t choose(const oclet_context_desc *desc, oclet_device **devices, size_t count, const gl_properties *gl) {
    oclet_device *driver = NULL;
    for (size_t i = 0; i < count && !driver; i++)
        driver = devices[i] && drives(devices[i], gl) ? devices[i] : NULL;
    size_t kept = 0;
    for (size_t i = 0; driver && i < count; i++) {
        const oclet_device_info *info = oclet_device_get_info(devices[i]);
        bool can_join = info && info->gl_sharing && info->platform == oclet_device_get_info(driver)->platform;
        if (desc->devices && !can_join)
            return 0;
        if (devices[i] == driver || (can_join && (desc->devices || desc->every_match)))
            devices[kept++] = devices[i];
    }
    return kept;
}

oclet_context *oclet_gl_context_create(const oclet_context_desc *desc) {
    if (opengl_begin(__func__) != OCLET_OK)
        return NULL;
    gl_properties gl = current_properties();
    oclet_context_desc sharing = desc ? *desc : (oclet_context_desc){0};
    oclet_device *devices[64];
    size_t count = 0;
    if (!sharing.devices && oclet_device_select_all(&sharing.filter, devices, COUNT_OF(devices), &count) != OCLET_OK)
        return NULL;
    for (; sharing.devices && sharing.device_count <= COUNT_OF(devices) && count < sharing.device_count; count++)
        devices[count] = sharing.devices[count];
    sharing.device_count = choose(&sharing, devices, MIN(count, COUNT_OF(devices)), &gl);
    sharing.devices = devices;
    sharing.filter = (oclet_device_filter){0};
    sharing.every_match = false;
    oclet_context *context = sharing.device_count > 0 ? create_sharing(sharing, &gl) : NULL;
    return context ? context : oclet_context_create(desc);
}

bool oclet_gl_context_shares(const oclet_context *context) {
    const oclet_context_info *info = oclet_context_get_info(context);
    for (size_t i = 0; info && i < info->device_count; i++)
        if (!oclet_device_get_info(info->devices[i])->gl_sharing)
            return false;
    __typeof__(clGetContextInfo) *ask = info ? DRIVER_FUNCTION(clGetContextInfo) : NULL;
    cl_context_properties list[64] = {0};
    if (!ask || ask(oclet_context_handle(context), CL_CONTEXT_PROPERTIES, sizeof list, list, NULL) != CL_SUCCESS)
        return false;
    for (size_t i = 0; i < COUNT_OF(list) && list[i]; i += 2)
        if (list[i] == CL_GL_CONTEXT_KHR || list[i] == CL_CGL_SHAREGROUP_KHR || list[i] == APPLE_SHARE_GROUP)
            return list[i + 1] != 0;
    return false;
}
