// Draws card.png, a test card to try the filters on. Saving pixels needs no device.
#include <oclet/picture.h>

#include <math.h>
#include <stdio.h>

enum { SIZE = 240, SQUARE = 20, PETALS = 9 };

static float pixels[SIZE][SIZE][3];

// A flower, with its hues around it, on a chequered ramp.
static float shade(int x, int y, int channel) {
    const float turn = 6.2831853f, u = 2.0f * (float)x / SIZE - 1, v = 2.0f * (float)y / SIZE - 1;
    float radius = hypotf(u, v), angle = atan2f(v, u), reach = radius / (0.72f + 0.16f * cosf(PETALS * angle));
    float ground = 0.2f + 0.12f * v + 0.14f * (float)((x / SQUARE + y / SQUARE) % 2);
    float hue = 0.55f + 0.45f * cosf(angle - turn * (float)channel / 3);
    float petal = 1 - (1 - hue) * ceilf(4 * reach - 0.7f) / 4;
    float cover = fminf(fmaxf((1 - reach) * SIZE / 5, 0), 1);
    return ground + (petal - ground) * cover;
}

int main(void) {
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++)
            for (int channel = 0; channel < 3; channel++)
                pixels[y][x][channel] = shade(x, y, channel);

    const oclet_picture card = {SIZE, SIZE, 3, OCLET_FLOAT, pixels};
    if (oclet_picture_save(&card, "card.png", &(oclet_encode_desc){.bits = 8}) == OCLET_OK)
        return 0;
    fprintf(stderr, "%s\n", oclet_last_error()->message);
    return 1;
}
