/* A plug-in that uses Oclet on its host's context, queue, buffer and event. */
#include <oclet/oclet.h>

#include <stdio.h>

int plugin_scale(cl_context host_context, cl_command_queue host_queue, cl_mem data, cl_event ready);

static void count_call(oclet_status status, void *calls) {
    *(int *)calls += status == OCLET_OK;
}

int plugin_scale(cl_context host_context, cl_command_queue host_queue, cl_mem data, cl_event ready) {
    static const char source[] = "kernel void scale(global int *a, int k) { a[get_global_id(0)] *= k; }";
    oclet_context *context = oclet_context_adopt(host_context, NULL);
    oclet_queue *queue = oclet_queue_adopt(context, host_queue, "host");
    oclet_buffer *buffer = oclet_buffer_adopt(context, data, &(oclet_buffer_desc){.type = OCLET_INT});
    oclet_kernel *scale =
        oclet_program_kernel(oclet_program_build(context, &(oclet_program_desc){.source = source}), "scale");
    oclet_event_list events = {0};
    int calls = 0;
    int failed =
        oclet_event_list_add(&events, oclet_event_adopt(context, ready)) ||
        oclet_run(queue, scale, OCLET_LAUNCH(OCLET_GLOBAL(4), .sync = &(oclet_sync){&events, &events}), buffer, 2) ||
        oclet_run(queue, scale, OCLET_RANGE(4), data, 5) || oclet_event_list_on_end(&events, count_call, &calls);
    if (failed)
        fprintf(stderr, "%s\n", oclet_last_error()->message);
    oclet_event_list_clear(&events);
    // An error leaves a message with the thread, which outlives the plug-in.
    failed |= oclet_queue_finish(NULL) == OCLET_OK;
    return oclet_context_close(context) || failed || calls != 1;
}
