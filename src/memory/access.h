/* oclet_access, and OpenCL's flags for it. */
#pragma once

#include "base/error.h"

#include <oclet/buffer.h>

static inline oclet_status access_check(oclet_access access, const char *call) {
    return (unsigned)access <= OCLET_WRITE_ONLY ? OCLET_OK
                                                : FAIL_INVALID("%s: %d is not an oclet_access", call, (int)access);
}

static inline cl_mem_flags access_flags(oclet_access access) {
    return access == OCLET_READ_ONLY    ? CL_MEM_READ_ONLY
           : access == OCLET_WRITE_ONLY ? CL_MEM_WRITE_ONLY
                                        : CL_MEM_READ_WRITE;
}

static inline oclet_access access_of_flags(cl_mem_flags flags) {
    return flags & CL_MEM_READ_ONLY ? OCLET_READ_ONLY : flags & CL_MEM_WRITE_ONLY ? OCLET_WRITE_ONLY : OCLET_READ_WRITE;
}
