#include "memory/image_box.h"

#include "base/util.h"
#include "memory/image.h"
#include "memory/layout.h"

oclet_status image_check_shape(unsigned rank, const size_t size[3], const char *call) {
    if (rank > 3)
        return FAIL_INVALID("%s: the rank is %u, but can be at most 3", call, rank);
    for (unsigned d = rank; d < 3; d++)
        if (size[d] > (rank > 0))
            return FAIL_INVALID("%s: size[%u] is %zu, but the rank is %u; OCLET_SIZE sets both", call, d, size[d],
                                rank);
    return OCLET_OK;
}

static oclet_status refuse_outside(const image_box *box, const oclet_image *image, const char *call) {
    const size_t *size = box->size, *at = box->origin, *all = image->info.size;
    return FAIL_INVALID("%s: %zu x %zu x %zu pixels at (%zu, %zu, %zu) are not inside %s, which has %zu x %zu x %zu",
                        call, size[0], size[1], size[2], at[0], at[1], at[2], NAME_OF(image), all[0], all[1], all[2]);
}

// Adds a dimension to the span. Without a pitch, the next row or slice starts at `packed`.
static oclet_status extend(image_box *box, size_t *pitch, size_t packed, size_t count, const char *field,
                           const char *call) {
    size_t all;
    if (*pitch == 0)
        *pitch = packed;
    if (*pitch < packed)
        return FAIL_INVALID("%s: %s is %zu, but must be at least %zu", call, field, *pitch, packed);
    if (__builtin_mul_overflow(*pitch, count, &all) || all > PTRDIFF_MAX)
        return FAIL_INVALID("%s: %s is %zu, which overflows", call, field, *pitch);
    box->span += all - *pitch;
    return OCLET_OK;
}

oclet_status image_box_init(image_box *box, const oclet_image *image, const oclet_image_region *region,
                            const char *call) {
    static const oclet_image_region everything;
    region = region ? region : &everything;
    TRY(image_check_shape(region->rank, region->size, call));
    const oclet_image_info *info = &image->info;
    *box = (image_box){.row_pitch = region->row_pitch_bytes, .slice_pitch = region->slice_pitch_bytes};
    bool inside = true;
    for (unsigned d = 0; d < 3; d++) {
        size_t room = info->size[d] - MIN(region->origin[d], info->size[d]);
        box->origin[d] = region->origin[d];
        box->size[d] = region->rank == 0 ? room : d < region->rank ? region->size[d] : 1;
        inside &= region->origin[d] <= info->size[d] && box->size[d] <= room;
    }
    if (!inside)
        return refuse_outside(box, image, call);
    box->bytes = info->pixel_bytes * box->size[0] * box->size[1] * box->size[2];
    box->whole = box->bytes == info->bytes;
    if (box->bytes == 0)
        return OCLET_OK;
    box->span = box->size[0] * info->pixel_bytes;
    TRY(extend(box, &box->row_pitch, box->span, box->size[1], "row_pitch_bytes", call));
    return extend(box, &box->slice_pitch, box->row_pitch * box->size[1], box->size[2], "slice_pitch_bytes", call);
}

oclet_status image_box_check_room(const image_box *box, const oclet_layout *layout, const void *holder, size_t offset,
                                  const char *call) {
    TRY(layout_check_range(layout, holder, offset, 0, call));
    size_t room = (layout->count - offset) * layout->element_bytes;
    if (box->span <= room)
        return OCLET_OK;
    return FAIL_INVALID("%s: the pixels need %zu bytes, but %s has %zu from element %zu on", call, box->span,
                        NAME_OF(holder), room, offset);
}
