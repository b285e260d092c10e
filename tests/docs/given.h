/* The names that the manual's fragments use without declaring them. samples_test.py defines PAGE_name and
 * SECTION_name. */
#include <oclet/oclet.h>

#include <stdio.h>
#include <stdlib.h>

extern oclet_context *ctx, *context;
extern oclet_queue *q, *queue;
extern oclet_buffer *a, *b, *c;
extern oclet_status status;
extern size_t n, count, offset, w, h;
extern void *host, *user;

#if defined PAGE_algorithms
extern oclet_buffer *x, *y, *largest, *bytes, *norms, *vectors, *counts, *starts, *ids, *flags, *indices;
extern oclet_buffer *floats, *dice, *noise, *found;

#elif defined PAGE_bins
extern oclet_buffer *edges, *x, *places, *bytes, *counts, *sums, *masses, *table;

#elif defined PAGE_events
extern oclet_kernel *k;
extern oclet_event *event;
extern char *name;

#elif defined PAGE_images
extern oclet_kernel *halve;
extern oclet_image *image;
extern size_t x, y, z, stride;
extern unsigned char *rgba;
extern float *floats;

#elif defined PAGE_launching || defined PAGE_tuning
extern oclet_kernel *saxpy, *blur;
extern oclet_buffer *pixels;
extern struct params { float sigma; } params;

#elif defined PAGE_math
#include <oclet/math.h>
extern oclet_buffer *x, *y, *planes, *spectra;
extern size_t m, k;
extern float largest;
#ifdef SECTION_Matrices
#define a matrix_a
#define b matrix_b
#define c matrix_c
extern oclet_matrix a, b, c, d, t, big;
#endif

#elif defined PAGE_memory
typedef struct body {
    cl_float3 position;
} body;
extern oclet_buffer *grid;
extern float *values;
bool evict(size_t bytes, void *user);

#elif defined PAGE_opengl
extern oclet_kernel *move;

#elif defined PAGE_pictures
#include <oclet/picture.h>
extern oclet_image *result;
extern size_t width, height;
extern unsigned char *rgb;

#elif defined PAGE_porting
extern cl_context their_context;
extern cl_command_queue their_queue;
extern cl_mem their_cl_mem;
void their_gemm(cl_command_queue queue, cl_mem a, cl_mem b, cl_mem c);

#elif defined PAGE_programs
extern oclet_program_desc desc;
extern oclet_build_callback on_built;
void load_the_data(void);

#elif defined PAGE_reference
#include <oclet/gl.h>
#include <oclet/math.h>
#include <oclet/picture.h>
typedef int my_state;
extern oclet_buffer *scores, *best, *which;
extern oclet_team *team;
extern oclet_kernel *kernel, *blur, *move;
extern oclet_buffer *pixels, *largest, *dice, *bytes, *counts, *starts, *noise, *depths, *triangles;
extern oclet_image *blurred, *result;
extern oclet_buffer *edges, *places, *floats, *values, *table, *sales, *shops, *best;
#ifdef SECTION_sort_h
extern oclet_buffer *matrix;
#else
extern oclet_matrix matrix;
#endif
extern size_t rows, m, k;
extern float product, most;
extern cl_float2 params;
extern void *rgba, *tile, *picture, *film;
#ifdef SECTION_image_h
extern size_t x, y;
#else
extern oclet_buffer *x, *y;
#endif
#ifdef SECTION_task_h
oclet_status render(const oclet_task *task);
void show(void *film, size_t frame);
#endif

#elif defined PAGE_saved_programs
extern oclet_program *program;

#elif defined PAGE_sort
extern oclet_buffer *depths, *triangles, *cells, *particles, *scores, *labels, *x, *a, *indices, *ids, *starts;

#elif defined PAGE_teams
extern oclet_team *team;
extern oclet_device *cpu;
extern size_t files;
oclet_status sum_file(const oclet_task *task);
#endif

/* So that these pages compile where OpenGL's headers are not installed. */
#if defined PAGE_opengl || defined PAGE_reference
enum { GL_POINTS, GL_TEXTURE_CUBE_MAP_POSITIVE_Y };
extern unsigned vbo, cube;
void glDrawArrays(unsigned mode, int first, int count);
#endif
