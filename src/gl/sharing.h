/* The OpenCL side. */
#pragma once

#include <oclet/foreign.h>

#include <CL/cl_gl.h>

#define DRIVER_FUNCTION(name) ((__typeof__(name) *)oclet_driver_function(#name))

/* Its record is a gl_object. */
extern const oclet_foreign_api opengl_api;
