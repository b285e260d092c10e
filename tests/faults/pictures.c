/* A workload on picture files. */
#include "workloads.h"

#include <oclet/picture.h>

static oclet_status round_trip(oclet_context *context, const char *path) {
    static const cl_uchar grey[] = {80, 80, 80, 255, 80, 80, 80, 255};
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_image *image = oclet_image_create(context, &(oclet_image_desc){OCLET_SIZE(2, 1), .data = grey});
    TRY(oclet_image_save(queue, image, path, NULL));
    cl_uchar seen[sizeof grey];
    TRY(oclet_image_read(queue, oclet_image_load(context, &(oclet_picture_desc){.path = path}), NULL, seen, NULL));
    EXPECT(memcmp(seen, grey, sizeof grey) == 0);
    return OCLET_OK;
}

oclet_status use_pictures(oclet_context *context) {
    TRY(round_trip(context, OUTPUT("grey.png")));
    return round_trip(context, OUTPUT("grey.jpg"));
}
