#include "math/matrix/tensor/variant.h"

#include "math/matrix/tensor/retarget.h"
#include "math/matrix/tensor/self_check.h"

typedef struct request {
    const tensor_variant *variant;
    const operation *caller;
} request;

static void write_source(const void *data, const strategy *how, text *source) {
    const tensor_variant *self = ((const request *)data)->variant;
    bool uses_wgmma = self->instruction == INSTRUCTION_WGMMA;
    text_print(source, "#define HIDDEN \"%s\"\n", PTX_HIDDEN);
    source_define(source, "USES_WGMMA", uses_wgmma);
    source_define(source, "STAGES", self->stages);
    // One stage is being multiplied and one is being filled. wgmma may also still be reading the stage before.
    source_define(source, "PENDING_COPIES", self->stages - 2 - uses_wgmma);
    source_define(source, "A_ALONG_SIDE", self->a_along_side);
    source_define(source, "B_ALONG_SIDE", self->b_along_side);
    source_define(source, "A_IS_ALIGNED", self->a_is_aligned);
    source_define(source, "B_IS_ALIGNED", self->b_is_aligned);
    tiling_write(&self->tiles, how, source);
    source_add_file(source, "math/matrix/tensor/panel.cl");
    source_add_file(source, self->is_plain ? "math/matrix/tensor/plain.cl" : "math/matrix/tensor/ptx.cl");
    source_add_file(source, "math/matrix/tensor/feed.cl");
    source_add_file(source, "math/matrix/tensor/band.cl");
    source_add_file(source, "math/matrix/tensor/multiply.cl");
}

// The driver keeps what it assembles from a binary in a cache of its own.
static oclet_status rebuild_for_hopper(const operation *caller, oclet_program *program) {
    oclet_bytes ptx;
    text changed = {0};
    TRY(oclet_program_binary(program, oclet_queue_get_info(caller->queue)->device_index, &ptx));
    oclet_status status = ptx_retarget(ptx, &changed);
    if (status == OCLET_OK)
        status = oclet_program_replace_binary(program, (oclet_bytes){changed.data, changed.length + 1});
    text_free(&changed);
    return status;
}

static oclet_status finish(const void *data, oclet_program *program) {
    const request *self = data;
    if (self->variant->instruction == INSTRUCTION_WGMMA && !self->variant->is_plain)
        TRY(rebuild_for_hopper(self->caller, program));
    return tensor_self_check(self->caller, self->variant, program);
}

oclet_status tensor_variant_load(operation *self, const tensor_variant *wanted) {
    return operation_load(self, &(recipe){"products on tensor cores", write_source, &(request){wanted, self}, wanted,
                                          sizeof *wanted, .group = wanted->tiles.group, .device = self->device,
                                          .finish = finish});
}
