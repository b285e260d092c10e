/* Chooses the instruction and the tiles. */
#include "math/matrix/tensor/tensor.h"

#include "base/memory.h"
#include "base/os.h"
#include "driver/quirks.h"
#include "math/matrix/tensor/inputs.h"
#include "math/matrix/tensor/variant.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { WARP = 32, BLOCK = 16, SMALL_SIDE = 64, RING_ALIGNMENT = 1024 };

// The first row that suits the product and the device is taken. Floats share the rows of doubles, as which they are
// summed. Each row is a program for each type, and for each order and alignment of the inputs.
// clang-format off
static const struct tile_choice {
    tensor_instruction instruction;
    bool for_halves;
    size_t rows, columns, term_bytes, stages, warps_down, warps_across, unit_groups;
} choices[] = {
    {INSTRUCTION_WGMMA, true,  128, 256, 128, 4, 8, 1, 1},
    {INSTRUCTION_WGMMA, true,  128, 128, 128, 5, 8, 1, 1},
    {INSTRUCTION_WGMMA, true,  128,  64, 128, 6, 8, 1, 1},
    {INSTRUCTION_MMA,   true,  128, 128, 128, 3, 2, 2, 1},
    {INSTRUCTION_MMA,   true,  128, 128,  64, 2, 2, 2, 1}, // within the 48 KiB that every card reports
    {INSTRUCTION_MMA,   true,   64,  64, 128, 3, 2, 2, 2},
    {INSTRUCTION_MMA,   true,   64,  64,  64, 4, 2, 2, 2}, // likewise
    {INSTRUCTION_MMA,   true,   16,  64, 128, 4, 1, 4, 4},
    {INSTRUCTION_MMA,   false, 128,  64, 128, 4, 2, 2, 2},
    {INSTRUCTION_MMA,   false,  64,  64, 128, 4, 2, 2, 2},
    {INSTRUCTION_MMA,   false,  16,  64, 128, 4, 1, 4, 4},
};
// clang-format on

typedef enum tensor_mode { MODE_AUTOMATIC, MODE_OFF, MODE_MMA, MODE_WGMMA } tensor_mode;

// A context's.
typedef struct tensor_state {
    tensor_mode mode;
    struct tensor_device {
        bool has_mma, has_wgmma, has_fast_doubles, has_large_arrays;
        atomic_bool has_failed[COUNT_OF(choices)];
    } * devices;
} tensor_state;

static oclet_status read_mode(tensor_mode *mode) {
    static const char *const names[] = {[MODE_OFF] = "off", [MODE_MMA] = "mma", [MODE_WGMMA] = "wgmma"};
    const char *forced = os_variable("OCLET_TENSOR_CORES");
    if (!forced)
        return OCLET_OK;
    for (*mode = MODE_OFF; *mode < COUNT_OF(names); ++*mode)
        if (strcmp(forced, names[*mode]) == 0)
            return OCLET_OK;
    return FAIL_INVALID("OCLET_TENSOR_CORES is \"%s\", not off, mma or wgmma", forced);
}

// Other cards have the instruction for doubles too, but run it no faster than plain code, or far slower than floats.
static oclet_status init(void *state, oclet_context *context) {
    tensor_state *self = state;
    const oclet_context_info *info = oclet_context_get_info(context);
    TRY(read_mode(&self->mode));
    if (!(self->devices = memory_allocate(info->device_count, sizeof *self->devices)))
        return OCLET_ERROR_OUT_OF_MEMORY;
    bool may_hold_ptx = !oclet_context_is_checked(context); // checks cannot follow it
    for (size_t i = 0; i < info->device_count; i++) {
        unsigned generation = may_hold_ptx ? ptx_generation(info->devices[i]) : 0;
        const quirks driver = quirks_of_device(info->devices[i]);
        self->devices[i].has_mma = generation >= AMPERE;
        self->devices[i].has_wgmma = generation == HOPPER;
        self->devices[i].has_fast_doubles = generation == HOPPER && driver.tuned_as_h100;
        self->devices[i].has_large_arrays = driver.large_local_arrays_run;
    }
    return OCLET_OK;
}

static void destroy(void *state) {
    free(((tensor_state *)state)->devices);
}

static bool has_instruction(const struct tensor_device *device, const struct tile_choice *choice) {
    return !choice->for_halves                        ? device->has_fast_doubles
           : choice->instruction == INSTRUCTION_WGMMA ? device->has_wgmma
                                                      : device->has_mma;
}

static bool fits_device(const operation *self, const struct tensor_device *device, const struct tile_choice *choice) {
    size_t bytes = choice->stages * (choice->rows + choice->columns) * choice->term_bytes + RING_ALIGNMENT;
    return bytes <= (device->has_large_arrays ? LARGE_LOCAL_BYTES : self->strategy->local_bytes) &&
           choice->warps_down * choice->warps_across * WARP <= self->strategy->loose_group &&
           (choice->for_halves || oclet_device_get_info(self->device)->doubles);
}

// A large tile must be mostly used, and there must be enough to keep most of the `units` busy.
static bool fits_product(const struct tile_choice *choice, const oclet_matrix *c, size_t units) {
    if (MAX(choice->rows, choice->columns) <= SMALL_SIDE)
        return choice->rows == BLOCK || c->rows > choice->rows / 2;
    size_t count = c->batch * divide_up(c->rows, choice->rows) * divide_up(c->columns, choice->columns);
    return c->rows > choice->rows / 2 && c->columns > choice->columns / 2 &&
           4 * count >= 3 * units * choice->unit_groups;
}

static tensor_variant make_variant(const struct tile_choice *choice, const product *wanted, bool is_plain,
                                   bool is_forced) {
    oclet_type type = matrix_type(&wanted->a);
    const oclet_matrix turned_b = oclet_transposed(wanted->b);
    return (tensor_variant){{type, choice->rows, choice->columns, choice->term_bytes / oclet_type_size(type),
                             choice->warps_down * choice->warps_across * WARP, choice->warps_down, choice->unit_groups},
                            choice->instruction,
                            choice->stages,
                            is_plain,
                            .a_along_side = input_lies_along_side(&wanted->a),
                            .b_along_side = input_lies_along_side(&turned_b),
                            .a_is_aligned = input_should_be_aligned(&wanted->a, &wanted->c, is_forced),
                            .b_is_aligned = input_should_be_aligned(&turned_b, &wanted->c, is_forced)};
}

// Unless it is forced, a choice that does not build or fails its self-check gives way to the next, from then on.
static oclet_status load(operation *self, const tensor_state *state, const product *wanted, tensor_variant *variant,
                         bool *is_loaded) {
    struct tensor_device *device = &state->devices[oclet_queue_get_info(self->queue)->device_index];
    bool is_forced = state->mode != MODE_AUTOMATIC;
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        const struct tile_choice *choice = &choices[i];
        bool is_plain = !has_instruction(device, choice);
        if (choice->for_halves != (matrix_type(&wanted->a) == OCLET_HALF) || (is_plain && !is_forced) ||
            (choice->instruction == INSTRUCTION_WGMMA && state->mode == MODE_MMA) || device->has_failed[i] ||
            !fits_device(self, device, choice) || !fits_product(choice, &wanted->c, is_forced ? 0 : self->units))
            continue;
        *variant = make_variant(choice, wanted, is_plain, is_forced);
        oclet_status status = tensor_variant_load(self, variant);
        *is_loaded = status == OCLET_OK;
        if (*is_loaded || is_forced || status == OCLET_ERROR_OUT_OF_MEMORY || status == OCLET_ERROR_CANCELLED)
            return status;
        oclet_clear_error();
        if (status == OCLET_ERROR_INVALID) // a host function may not wait for the self-check, but a later call may
            break;
        device->has_failed[i] = true;
    }
    return !is_forced ? OCLET_OK
                      : FAIL(OCLET_ERROR_UNSUPPORTED,
                             "%s: OCLET_TENSOR_CORES is set, but the device has no room for the tiles, or no doubles",
                             self->name);
}

oclet_status tensor_multiply(operation *self, const product *wanted, bool is_preferred, bool *is_done) {
    static const oclet_attachment attachment = {sizeof(tensor_state), init, .destroy = destroy};
    const tensor_state *state = oclet_context_attach(self->context, &attachment);
    *is_done = false;
    if (!state)
        return operation_fail(self);
    product turned = tiling_orient(wanted, 2 * BLOCK + 1);
    bool is_wanted = state->mode == MODE_AUTOMATIC ? is_preferred && turned.c.columns > BLOCK : state->mode != MODE_OFF;
    if (!is_wanted || oclet_type_lanes(matrix_type(&wanted->a)) > 1)
        return OCLET_OK;
    tensor_variant variant;
    TRY(load(self, state, &turned, &variant, is_done));
    if (!*is_done)
        return OCLET_OK;
    oclet_matrix turned_b = oclet_transposed(turned.b);
    if (variant.a_is_aligned)
        TRY(input_align(self, &turned.a));
    if (variant.b_is_aligned)
        TRY(input_align(self, &turned_b));
    turned.b = oclet_transposed(turned_b);
    return tiling_launch(self, &turned, &variant.tiles, &self->last);
}
