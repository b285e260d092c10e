/* A workload on a team, its tasks and loops, and what works across contexts. */
#include "workloads.h"

enum { ITEMS = 4 };

static oclet_status set_up(const oclet_worker *worker, void *user) {
    (void)user;
    callbacks_owed++;
    const oclet_program_desc program = {.source = ADD_SOURCE, .cache = {.off = true}};
    return STATUS_OF(*(oclet_program **)worker->state = oclet_program_build(worker->context, &program));
}

static void tear_down(const oclet_worker *worker, void *user) {
    (void)user;
    oclet_release(*(oclet_program **)worker->state);
    callbacks_owed--;
}

static oclet_status add_ten(const oclet_worker *worker, size_t number, cl_int *sum) {
    oclet_buffer *buffer = INTS(worker->context, (cl_int)number);
    TRY(oclet_run(worker->queue, oclet_program_kernel(*(oclet_program **)worker->state, "add"), OCLET_RANGE(1), buffer,
                  10));
    return oclet_read(worker->queue, buffer, 0, 1, sum, NULL);
}

static oclet_status run_task(const oclet_task *task) {
    return add_ten(task->worker, task->index, task->result);
}

static oclet_status fork_and_join(const oclet_task *task) {
    EXPECT(oclet_team_count_tasks(task->worker->team).running >= 1);
    oclet_future *halves = oclet_submit_many(
        task->worker->team, 2, &(oclet_task_desc){.run = run_task, .result_bytes = sizeof(cl_int), .repeatable = true});
    oclet_status status = oclet_future_wait(halves);
    if (status == OCLET_OK)
        *(cl_int *)task->result = *(cl_int *)oclet_future_result(halves, 0) + *(cl_int *)oclet_future_result(halves, 1);
    oclet_release(halves);
    return status;
}

static oclet_status run_chunk(const oclet_chunk *chunk) {
    return add_ten(chunk->worker, chunk->first, (cl_int *)chunk->user + chunk->first);
}

static oclet_status give_work(oclet_team *team) {
    cl_int sums[ITEMS];
    TRY(oclet_parallel_for(team,
                           &(oclet_for_desc){"sums", ITEMS, run_chunk, sums, .max_chunk = 1, .repeatable = true}));
    for (cl_int i = 0; i < ITEMS; i++)
        EXPECT(sums[i] == 10 + i);
    oclet_future *future = oclet_submit_many(
        team, 1, &(oclet_task_desc){.run = fork_and_join, .result_bytes = sizeof(cl_int), .repeatable = true});
    oclet_status status = oclet_future_wait(future);
    EXPECT(status != OCLET_OK || *(cl_int *)oclet_future_result(future, 0) == 10 + 11);
    oclet_release(future);
    return status;
}

static oclet_status go_across(oclet_context *context, const oclet_worker *worker) {
    oclet_queue *queues[] = {oclet_queue_create(context, NULL), worker->queue};
    oclet_buffer *here = INTS(context, 1, 2), *there = INTS(worker->context, 3, 4);
    TRY(oclet_copy_across(queues[0], here, 0, queues[1], there, 1, 1, NULL));
    oclet_host_barrier *barrier = oclet_host_barrier_create(NULL);
    oclet_status status = oclet_host_barrier_wait(barrier, queues, 2, OCLET_FOREVER);
    oclet_release(barrier);
    return status == OCLET_OK ? EXPECT_INTS(queues[0], here, 4, 2) : status;
}

oclet_status use_team(oclet_context *context) {
    oclet_device *device = oclet_context_get_info(context)->devices[0];
    oclet_team *team = oclet_team_create(&(oclet_team_desc){.devices = (oclet_device *[]){device, device},
                                                            .device_count = 2,
                                                            .setup = set_up,
                                                            .teardown = tear_down,
                                                            .state_bytes = sizeof(oclet_program *)});
    TRY(STATUS_OF(team));
    oclet_status status = give_work(team);
    if (status == OCLET_OK)
        status = go_across(context, oclet_team_worker(team, 0));
    oclet_status closed = oclet_team_close(team);
    return closed != OCLET_OK ? closed : status;
}
