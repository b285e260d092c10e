/* A pixel survives a file. */
#include <oclet/picture.h>

int main(void) {
    unsigned char grey = 42;
    if (oclet_picture_save(&(oclet_picture){1, 1, 1, OCLET_UCHAR, &grey}, "pixel.png", NULL) != OCLET_OK)
        return 1;
    oclet_picture *loaded = oclet_picture_load(&(oclet_picture_desc){.path = "pixel.png"});
    int wrong = !loaded || *(unsigned char *)loaded->pixels != grey;
    oclet_picture_free(loaded);
    return wrong;
}
