/* Somewhere to draw with OpenGL 3.3: a window, or a frame in memory that is saved as a picture.
 *
 *     do
 *         draw(w.width, w.height);
 *     while (window_show(&w));
 */
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>

typedef struct window {
    /* Set these before opening it. */
    const char *title;
    double size[2];   /* the width and height to start with */
    const char *path; /* where to save the frame, which then needs no display; or NULL */
    bool still;       /* nothing moves by itself, so window_show sleeps until there is an event */

    int width, height; /* in pixels, and never 0 */
    double pointer[2]; /* from -1 to 1, rightwards and upwards */

    /* Since the frame before. */
    double seconds;
    double drag[2]; /* how far the pointer has moved with its button down */
    double scroll;  /* the wheel's notches, upwards */
    int key;        /* the last letter that was pressed, as a capital; or 0 */

    struct GLFWwindow *handle;
    double clock;
    bool failed;
} window;

/* Makes an OpenGL context current, with a framebuffer that has colour and depth; or says why not, and returns false. */
bool window_open(window *self);

/* Shows the frame and gathers the input for the next; or saves it. Returns false if there is to be no other frame, as
 * after Escape. */
bool window_show(window *self);

void window_set_title(const window *self, const char *title);

/* Returns whether a frame could not be saved. Close the Oclet context first. */
int window_close(window *self);

/* Builds a program from two GLSL sources, and draws with it from now on. */
GLuint use_shaders(const char *vertex, const char *fragment);

/* Attaches a new renderbuffer to the framebuffer that is bound to `target`. */
GLuint attach_renderbuffer(GLenum target, GLenum attachment, GLenum format, int width, int height);
