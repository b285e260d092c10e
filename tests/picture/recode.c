/* recode INPUT [OUTPUT]: loads a picture on the host and saves it, or prints its shape, a line break and its pixels. */
#include <oclet/picture.h>

#include <stdio.h>

int main(int argc, char **argv) {
    oclet_picture *picture = oclet_picture_load(&(oclet_picture_desc){.path = argv[1]});
    bool failed = !picture || (argc > 2 && oclet_picture_save(picture, argv[2], NULL));
    if (failed) {
        printf("%s: %s", oclet_status_name(oclet_last_error()->status), oclet_last_error()->message);
    } else if (argc == 2) {
        printf("%zu %zu %u %zu\n", picture->height, picture->width, picture->channels, oclet_type_size(picture->type));
        fwrite(picture->pixels, (size_t)picture->row_bytes, picture->height, stdout);
    }
    oclet_picture_free(picture);
    return failed;
}
