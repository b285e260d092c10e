/* Cameras store pixels as the sensor lay, and say in the EXIF data how to turn them. */
#pragma once

#include <oclet/picture.h>

/* The values of the EXIF tag, from 1 to 8. */
enum { UPRIGHT = 1 };

/* `exif` starts with its TIFF header. UPRIGHT if it does not say, or makes no sense. */
unsigned orientation_read(oclet_bytes exif);

/* For a picture that the library made. */
oclet_status orientation_apply(oclet_picture *picture, unsigned orientation);
