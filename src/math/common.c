#include "math/common.h"

// It is the recipe's key, so it has no padding.
typedef struct variant {
    const char *file;
    size_t has_doubles;
} variant;

void math_write_precision(text *source, oclet_type scalar) {
    const char *real = scalar == OCLET_DOUBLE ? "double" : "float";
    if (scalar == OCLET_DOUBLE)
        text_print(source, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    text_print(source, "#define REAL %s\n#define COMPLEX %s2\n", real, real);
}

static void write_source(const void *data, const strategy *how, text *source) {
    const variant *self = data;
    (void)how;
    math_write_precision(source, self->has_doubles ? OCLET_DOUBLE : OCLET_FLOAT);
    source_add_file(source, self->file);
}

oclet_program *math_program(const operation *self, const char *label, const char *file, oclet_type scalar) {
    const variant key = {file, scalar == OCLET_DOUBLE};
    return recipe_get(self->programs, &(recipe){label, write_source, &key, &key, sizeof key, .device = self->device});
}
