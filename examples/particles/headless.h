/* OpenGL with no window or display server, through EGL's surfaceless platform. */
#pragma once

#include <stdbool.h>

/* Makes a context current, of the OpenGL 3.3 core profile or of OpenGL ES 3.1. It has no default framebuffer. */
bool headless_begin(bool es);
void headless_end(void);
