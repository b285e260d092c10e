/* A user's region, checked and with its defaults filled in. */
#pragma once

#include <oclet/image.h>

typedef struct image_box {
    size_t origin[3], size[3]; /* in pixels, as the driver takes them */
    size_t bytes;              /* of its pixels; 0 if it is empty */
    bool whole;                /* it is all of the image */

    /* On the other side, in bytes. */
    size_t row_pitch, slice_pitch;
    size_t span; /* from its first byte to its last */
} image_box;

/* Refuses a rank above 3, and a size past the rank that would be ignored. */
oclet_status image_check_shape(unsigned rank, const size_t size[3], const char *call);

/* `region` may be NULL. */
oclet_status image_box_init(image_box *box, const oclet_image *image, const oclet_image_region *region,
                            const char *call);

/* Refuses a box whose other side, from element `offset` on, is not within the object `holder`. */
oclet_status image_box_check_room(const image_box *box, const oclet_layout *layout, const void *holder, size_t offset,
                                  const char *call);
