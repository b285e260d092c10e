/* Streams frames through a kernel. Upload, kernel and download each have a queue, so they overlap, and there is not an
 * event in sight: the library orders the commands that touch the same memory. It is timed beside the same loop on one
 * queue. */
#include <oclet/oclet.h>

#include <stdio.h>
#include <time.h>

enum { SLOTS = 4, FRAMES = 60, PIXELS = 3840 * 2160 };

static const char source[] = "kernel void process(global const uint *in, global uint *out, int rounds) {\n"
                             "    uint x = in[get_global_id(0)];\n"
                             "    for (int i = 0; i < rounds; i++) x = (x ^ x >> 7) * 2654435761u;\n"
                             "    out[get_global_id(0)] = x;\n"
                             "}\n";

typedef struct slot {
    oclet_host_block *source, *result;
    oclet_buffer *in, *out;
} slot;

static slot slots[SLOTS];
static oclet_kernel *process;
static int rounds = 16;

static oclet_status produce(const slot *next, cl_uint frame) {
    cl_uint *pixels = oclet_host_block_acquire(next->source); // waits for its last upload
    if (!pixels)
        return oclet_last_error()->status;
    pixels[0] = pixels[PIXELS - 1] = frame + 1; // a camera would fill it all
    return OCLET_OK;
}

static oclet_status consume(const slot *done, cl_uint frame) {
    const cl_uint *pixels = oclet_host_block_acquire(done->result); // waits for its download
    cl_uint expected = frame + 1;
    for (int i = 0; i < rounds; i++)
        expected = (expected ^ expected >> 7) * 2654435761u;
    if (pixels && (pixels[0] != expected || pixels[PIXELS - 1] != expected))
        return oclet_set_error(OCLET_ERROR_INVALID, CL_SUCCESS, "frame %u is wrong", frame);
    return pixels ? OCLET_OK : oclet_last_error()->status;
}

static int stream(oclet_queue *upload, oclet_queue *compute, oclet_queue *download) {
    for (cl_uint frame = 0; frame < FRAMES + SLOTS; frame++) {
        const slot *s = &slots[frame % SLOTS];
        if (frame >= SLOTS && consume(s, frame - SLOTS))
            return 1;
        if (frame < FRAMES && (produce(s, frame) || oclet_write_async(upload, s->in, 0, PIXELS, s->source, 0, NULL) ||
                               oclet_run(compute, process, OCLET_RANGE(PIXELS), s->in, s->out, rounds) ||
                               oclet_read_async(download, s->out, 0, PIXELS, s->result, 0, NULL)))
            return 1;
    }
    return 0;
}

static double milliseconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

// Overlap pays most when the stages are equal, so the kernel is given as much work as an upload takes.
static int balance(oclet_queue *queue) {
    for (int trial = 0; trial < 4; trial++) {
        double start = milliseconds();
        if (oclet_write_async(queue, slots->in, 0, PIXELS, slots->source, 0, NULL) || oclet_queue_finish(queue))
            return 1;
        double uploaded = milliseconds();
        if (oclet_run(queue, process, OCLET_RANGE(PIXELS), slots->in, slots->out, rounds) || oclet_queue_finish(queue))
            return 1;
        if (trial > 0) // the first pays for compiling and allocating
            rounds = 1 + (int)(rounds * (uploaded - start) / (milliseconds() - uploaded));
    }
    return 0;
}

static int compare(oclet_context *context) {
    oclet_queue *upload = oclet_queue_create(context, &(oclet_queue_desc){.label = "upload"});
    oclet_queue *compute = oclet_queue_create(context, &(oclet_queue_desc){.label = "compute"});
    oclet_queue *download = oclet_queue_create(context, &(oclet_queue_desc){.label = "download"});
    if (balance(compute) || stream(upload, compute, download))
        return 1;
    double start = milliseconds();
    if (stream(compute, compute, compute))
        return 1;
    double serial = milliseconds() - start;
    if (stream(upload, compute, download))
        return 1;
    double overlapped = milliseconds() - start - serial;
    printf("%s: %.2f ms a frame on one queue, %.2f on three: %.2f times as fast\n",
           oclet_label(oclet_queue_get_info(compute)->device), serial / FRAMES, overlapped / FRAMES,
           serial / overlapped);
    return 0;
}

int main(void) {
    oclet_context *context = oclet_context_create(NULL);
    process = oclet_program_kernel(oclet_program_build(context, &(oclet_program_desc){.source = source}), "process");
    for (slot *s = slots; s < slots + SLOTS; s++) {
        s->source = oclet_host_block_create(context, &(oclet_host_block_desc){.type = OCLET_UINT, .count = PIXELS});
        s->result = oclet_host_block_create(context, &(oclet_host_block_desc){.type = OCLET_UINT, .count = PIXELS});
        s->in = oclet_buffer_create(context, &(oclet_buffer_desc){.label = "in", .type = OCLET_UINT, .count = PIXELS});
        s->out =
            oclet_buffer_create(context, &(oclet_buffer_desc){.label = "out", .type = OCLET_UINT, .count = PIXELS});
    }
    int failed = compare(context);
    if (failed)
        fprintf(stderr, "%s\n", oclet_last_error()->message);
    return oclet_context_close(context) || failed;
}
