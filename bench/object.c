/* Making, using once where a driver puts the work off until then, and freeing each kind of object. */
#include "pair.h"

#include <stdlib.h>
#include <string.h>

struct workbench {
    size_t bytes, side; // a square image of that side is about as large
    void *host;
    oclet_buffer *parent;
    cl_mem bare_parent;
};

static const size_t origin[3], one_pixel[3] = {1, 1, 1};

static oclet_buffer *make_buffer(oclet_buffer_desc desc, size_t bytes) {
    desc.type = OCLET_UCHAR;
    desc.count = bytes;
    return oclet_buffer_create(bench_context(), &desc);
}

static int use_buffer(oclet_buffer *buffer, size_t bytes, cl_uchar expected) {
    cl_uchar last;
    return oclet_read(bench_queue(), buffer, bytes - 1, 1, &last, NULL) || last != expected ||
           made_and_released(buffer);
}

static int use_bare_buffer(cl_mem buffer, size_t bytes) {
    return clEnqueueReadBuffer(bench_bare_queue(), buffer, CL_TRUE, bytes - 1, 1, &(cl_uchar){0}, 0, NULL, NULL) ||
           clReleaseMemObject(buffer);
}

static cl_mem make_bare_zeros(size_t bytes) {
    cl_mem buffer = clCreateBuffer(bench_bare_context(), 0, bytes, NULL, NULL);
    MUST(clEnqueueFillBuffer(bench_bare_queue(), buffer, &(cl_uint){0}, 4, 0, bytes, 0, NULL, NULL));
    return buffer;
}

static int use_image(const workbench *w) {
    oclet_image *image =
        oclet_image_create(bench_context(), &(oclet_image_desc){OCLET_SIZE(w->side, w->side), .data = w->host});
    cl_uint pixel;
    return oclet_image_read(bench_queue(), image, OCLET_REGION(OCLET_SIZE(1, 1)), &pixel, NULL) ||
           pixel != 0x01010101 || made_and_released(image);
}

static int use_bare_image(const workbench *w) {
    cl_mem image = clCreateImage(bench_bare_context(), CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_UNORM_INT8},
                                 &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, w->side, w->side}, w->host, NULL);
    return clEnqueueReadImage(bench_bare_queue(), image, CL_TRUE, origin, one_pixel, 0, 0, &(cl_uint){0}, 0, NULL,
                              NULL) ||
           clReleaseMemObject(image);
}

static oclet_host_block *make_block(size_t bytes, void *data) {
    return oclet_host_block_create(bench_context(),
                                   &(oclet_host_block_desc){.type = OCLET_UCHAR, .count = bytes, .data = data});
}

static int fill_block(const workbench *w) {
    oclet_host_block *block = make_block(w->bytes, NULL);
    void *data = oclet_host_block_acquire(block);
    return !data || !memcpy(data, w->host, w->bytes) || made_and_released(block);
}

// A block starts as zeros. The compiler would drop a memset that it could see overwritten.
static void *(*volatile const zero_fill)(void *, int, size_t) = memset;

static int fill_bare_block(const workbench *w) {
    cl_mem buffer = clCreateBuffer(bench_bare_context(), CL_MEM_ALLOC_HOST_PTR, w->bytes, NULL, NULL);
    void *data =
        clEnqueueMapBuffer(bench_bare_queue(), buffer, CL_TRUE, CL_MAP_WRITE, 0, w->bytes, 0, NULL, NULL, NULL);
    return !data || !memcpy(zero_fill(data, 0, w->bytes), w->host, w->bytes) ||
           clEnqueueUnmapMemObject(bench_bare_queue(), buffer, data, 0, NULL, NULL) || clReleaseMemObject(buffer);
}

static int use_buffer_over(const workbench *w) {
    oclet_host_block *block = make_block(w->bytes, w->host);
    return use_buffer(oclet_buffer_over(block, NULL), w->bytes, 1) || made_and_released(block);
}

static int use_bare_svm(size_t bytes) {
    cl_uchar *memory = clSVMAlloc(bench_bare_context(), CL_MEM_READ_WRITE, bytes, 0);
    int failed = clEnqueueSVMMemFill(bench_bare_queue(), memory, &(cl_uint){0}, 4, bytes, 0, NULL, NULL) ||
                 clEnqueueSVMMemcpy(bench_bare_queue(), CL_TRUE, &(cl_uchar){0}, memory + bytes - 1, 1, 0, NULL, NULL);
    clSVMFree(bench_bare_context(), memory);
    return failed;
}

static int use_context(void) {
    oclet_context *context = oclet_context_create(NULL);
    return oclet_queue_finish(oclet_queue_create(context, NULL)) || oclet_context_close(context);
}

static int use_bare_queue(cl_context context) {
    cl_command_queue queue = clCreateCommandQueue(context, bench_bare_device(), 0, NULL);
    return clFinish(queue) || clReleaseCommandQueue(queue);
}

static int use_bare_context(void) {
    cl_context context = clCreateContext(NULL, 1, (cl_device_id[]){bench_bare_device()}, NULL, NULL, NULL);
    return use_bare_queue(context) || clReleaseContext(context);
}

static int use_queue(void) {
    oclet_queue *queue = oclet_queue_create(bench_context(), NULL);
    return oclet_queue_finish(queue) || made_and_released(queue);
}

// clang-format off
PAIR(buffer_of_zeros, use_buffer(make_buffer((oclet_buffer_desc){0}, w->bytes), w->bytes, 0),
     use_bare_buffer(make_bare_zeros(w->bytes), w->bytes))
PAIR(buffer_with_data, use_buffer(make_buffer((oclet_buffer_desc){.data = w->host}, w->bytes), w->bytes, 1),
     use_bare_buffer(clCreateBuffer(bench_bare_context(), CL_MEM_COPY_HOST_PTR, w->bytes, w->host, NULL), w->bytes))
PAIR(buffer_over_block, use_buffer_over(w),
     use_bare_buffer(clCreateBuffer(bench_bare_context(), CL_MEM_USE_HOST_PTR, w->bytes, w->host, NULL), w->bytes))
PAIR(svm_buffer, use_buffer(make_buffer((oclet_buffer_desc){.svm = true}, w->bytes), w->bytes, 0), use_bare_svm(w->bytes))
PAIR(host_block, fill_block(w), fill_bare_block(w))
PAIR(image_with_data, use_image(w), use_bare_image(w))

PAIR(context_and_queue, use_context(), use_bare_context())
PAIR(queue, use_queue(), use_bare_queue(bench_bare_context()))
PAIR(view, use_buffer(oclet_buffer_view(w->parent, &(oclet_view_desc){.offset = 4096, .count = 999}), 999, 0),
     use_bare_buffer(clCreateSubBuffer(w->bare_parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4096, 999},
                                       NULL), 999))
PAIR(adopted_buffer,
     use_buffer(oclet_buffer_adopt(bench_context(), w->bare_parent, &(oclet_buffer_desc){.type = OCLET_UCHAR}), 999, 0),
     clRetainMemObject(w->bare_parent) || use_bare_buffer(w->bare_parent, 999))
PAIR(sampler, made_and_released(oclet_sampler_create(bench_context(), NULL)),
     clReleaseSampler(clCreateSampler(bench_bare_context(), CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL)))
// clang-format on

static void time_memory(size_t side, const char *detail) {
    workbench w = {4 * side * side, side, malloc(4 * side * side)};
    REQUIRE(w.host);
    memset(w.host, 1, w.bytes);
    const pair *const pairs[] = {&buffer_of_zeros,
                                 &buffer_with_data,
                                 &buffer_over_block,
                                 &host_block,
                                 bench_device()->svm ? &svm_buffer : NULL,
                                 bench_device()->images ? &image_with_data : NULL};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i])
            pair_time(pairs[i], &w, side < 100 ? 8 : 1, detail);
    free(w.host);
}

BENCH(objects) {
    time_memory(13, "676 B");
    time_memory(419, "702 kB");
    time_memory(3701, "55 MB");

    workbench w = {.parent = make_buffer((oclet_buffer_desc){0}, 10000), .bare_parent = make_bare_zeros(10000)};
    MUST(clFinish(bench_bare_queue()));
    pair_time(&view, &w, 8, NULL);
    pair_time(&adopted_buffer, &w, 8, NULL);
    if (bench_device()->images)
        pair_time(&sampler, &w, 256, NULL);
    pair_time(&context_and_queue, &w, 1, NULL);
    pair_time(&queue, &w, 1, NULL);
    MUST(clReleaseMemObject(w.bare_parent));
}
