/* What matrices and transforms add to the toolkit of operations. */
#pragma once

#include "operation/operation.h"

#include <oclet/math.h>

static inline const oclet_layout *layout_of(const oclet_buffer *buffer) {
    return &oclet_buffer_get_info(buffer)->layout;
}

/* As operation_operand. Programs here are built for the queue's device alone, so only that one needs doubles. */
static inline oclet_status check_buffer(const operation *self, oclet_buffer *buffer, const char *field, unsigned use) {
    operand checked;
    TRY(operation_operand(self, buffer, field, use, &checked));
    if (oclet_type_scalar(checked.type) == OCLET_DOUBLE && !oclet_device_get_info(self->device)->doubles)
        return FAIL(OCLET_ERROR_UNSUPPORTED, "%s: %s holds %s, but the device has no doubles", self->name, field,
                    oclet_type_name(checked.type));
    return OCLET_OK;
}

/* For a recipe: defines REAL and COMPLEX, in double if `scalar` is, and otherwise in float. */
void math_write_precision(text *source, oclet_type scalar);

/* The program of an embedded file that needs only those. The caller must oclet_drop it; NULL on failure. */
oclet_program *math_program(const operation *self, const char *label, const char *file, oclet_type scalar);
