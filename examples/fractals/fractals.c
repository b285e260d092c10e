/* Two fractals, which kernels paint into OpenGL's renderbuffer. Run it in the folder that holds them.
 *
 * Drag to pan the Mandelbrot set, or to turn the Julia set, and scroll to zoom. J changes between the two, D between
 * float and double, and R goes back to the first view. Given a file's name, it saves a frame and opens no window.
 */
#include "options.h"
#include "window.h"

#include <oclet/gl.h>
#include <oclet/oclet.h>

#include <math.h>
#include <stdio.h>

static const char usage[] = "usage: fractals [--centre X,Y] [--double] [--zoom N] [--size WIDTH,HEIGHT] [FRAME.png]\n"
                            "       fractals --julia [--turn YAW,PITCH] [--zoom N] [--size WIDTH,HEIGHT] [FRAME.png]\n";

typedef struct view {
    bool julia, doubles;
    double zoom;
    double centre[2]; // of the Mandelbrot set's picture, in the complex plane
    double turn[2];   // of the Julia set, in radians
} view;

static const view first_view = {.zoom = 1, .centre = {-0.7, 0}, .turn = {0.5, 0.4}};

// At the most, even doubles can hardly tell one pixel from the next.
static const double least_zoom = 0.25, most_zoom = 1e13;

// A pixel's side in the complex plane.
static double pixel_size(const view *v, const window *w) {
    return 2.5 / v->zoom / w->height;
}

// Returns whether the view has changed.
static bool steer(view *v, const window *w, bool has_doubles) {
    if (w->key == 'R' || w->key == 'J') {
        bool julia = w->key == 'J' ? !v->julia : v->julia;
        *v = first_view;
        v->julia = julia;
    }
    if (w->key == 'D')
        v->doubles = has_doubles && !v->doubles;

    double before = pixel_size(v, w);
    v->zoom = fmin(fmax(v->zoom * pow(1.25, w->scroll), least_zoom), most_zoom);
    double shrinkage = before - pixel_size(v, w);
    const double half[] = {w->width / 2.0, w->height / 2.0};
    for (int axis = 0; axis < 2; axis++) {
        if (v->julia)
            v->turn[axis] -= 2 * w->drag[axis];
        else // the point that is under the pointer stays there
            v->centre[axis] += half[axis] * (w->pointer[axis] * shrinkage - w->drag[axis] * before);
    }
    return w->key || w->scroll != 0 || w->drag[0] != 0 || w->drag[1] != 0;
}

// It is the command that would open this view.
static void name_view(const view *v, const window *w) {
    char title[160];
    if (v->julia)
        snprintf(title, sizeof title, "fractals --julia --turn %.2f,%.2f --zoom %.3g", v->turn[0], v->turn[1], v->zoom);
    else
        snprintf(title, sizeof title, "fractals --centre %.16g,%.16g --zoom %.3g%s", v->centre[0], v->centre[1],
                 v->zoom, v->doubles ? " --double" : "");
    window_set_title(w, title);
}

typedef struct painter {
    oclet_context *context;
    oclet_queue *queue;
    oclet_kernel *julia, *mandelbrot[2]; // in float and in double; each is built when it is first shown
    oclet_image *canvas;
    GLuint renderbuffer;
    int width, height;
} painter;

static oclet_kernel *build(const painter *p, const char *path, const char *options) {
    return oclet_program_kernel(
        oclet_program_build(p->context, &(oclet_program_desc){.path = path, .options = options}), "paint");
}

// Oclet's image must go before the renderbuffer that it stands for.
static void fit_canvas(painter *p, const window *w) {
    oclet_release(p->canvas);
    glDeleteRenderbuffers(1, &p->renderbuffer);
    p->width = w->width;
    p->height = w->height;
    p->renderbuffer = attach_renderbuffer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RGBA8, p->width, p->height);
    p->canvas = oclet_gl_image(
        p->context, &(oclet_gl_image_desc){.name = p->renderbuffer, .target = GL_RENDERBUFFER, .discard = true});
}

static oclet_status paint_julia(painter *p, const view *v) {
    if (!p->julia)
        p->julia = build(p, "julia.cl", NULL);
    return oclet_run(p->queue, p->julia, OCLET_RANGE(p->width, p->height), p->canvas, v->turn[0], v->turn[1], v->zoom);
}

// One call serves both kernels, as a launch converts its numbers to the parameters' types.
static oclet_status paint_mandelbrot(painter *p, const view *v, double pixel) {
    oclet_kernel **kernel = &p->mandelbrot[v->doubles];
    if (!*kernel)
        *kernel = build(p, "mandelbrot.cl", v->doubles ? "-D real=double" : "-D real=float");
    int limit = 300 + 60 * (int)log2(v->zoom); // finer detail takes longer to escape
    return oclet_run(p->queue, *kernel, OCLET_RANGE(p->width, p->height), p->canvas, v->centre[0], v->centre[1], pixel,
                     limit);
}

static int explore(painter *p, view *v, window *w) {
    const oclet_device_info *device = oclet_device_get_info(oclet_queue_get_info(p->queue)->device);
    if (v->doubles && !device->doubles)
        return oclet_set_error(OCLET_ERROR_UNSUPPORTED, CL_SUCCESS, "%s has no doubles", device->name) != OCLET_OK;
    GLuint framebuffer; // holds the canvas, for copying to the window
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    do {
        bool resized = p->width != w->width || p->height != w->height;
        if (resized)
            fit_canvas(p, w);
        if (steer(v, w, device->doubles) || resized) {
            name_view(v, w);
            if (oclet_gl_acquire(p->queue, OCLET_GL_OBJECTS(p->canvas), NULL) ||
                (v->julia ? paint_julia(p, v) : paint_mandelbrot(p, v, pixel_size(v, w))) ||
                oclet_gl_release(p->queue, OCLET_GL_OBJECTS(p->canvas), NULL))
                return 1;
        }
        glBlitFramebuffer(0, 0, p->width, p->height, 0, 0, p->width, p->height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    } while (window_show(w));
    return 0;
}

static int run(view *v, window *w) {
    oclet_context *context = oclet_gl_context_create(NULL);
    painter p = {context, oclet_queue_create(context, NULL)};
    int failed = !p.queue || explore(&p, v, w);
    if (failed)
        fprintf(stderr, "%s\n", oclet_last_error()->message);
    return oclet_context_close(context) || failed;
}

int main(int argc, char **argv) {
    view v = first_view;
    window w = {"Fractals", {960, 720}, .still = true};
    const option options[] = {
        {"--julia", .given = &v.julia},
        {"--double", .given = &v.doubles},
        {"--centre", v.centre, 2},
        {"--turn", v.turn, 2},
        {"--zoom", &v.zoom, 1},
        {"--size", w.size, 2},
        {0},
    };
    if (!options_read(argc, argv, options, &w.path)) {
        fputs(usage, stderr);
        return 2;
    }
    if (v.zoom < least_zoom || v.zoom > most_zoom) {
        fprintf(stderr, "--zoom must be from %g to %g\n", least_zoom, most_zoom);
        return 2;
    }
    if (!window_open(&w))
        return 1;
    int failed = run(&v, &w);
    return window_close(&w) || failed;
}
