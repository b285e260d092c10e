/* Tasks that submit tasks and wait for them. */
#include "fake_support.h"

// A node of a tree whose shape follows from its seed.
typedef struct node {
    uint64_t seed;
    size_t height;
} node;

static node child_of(node parent, size_t index) {
    uint64_t mixed = (parent.seed + index + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return (node){mixed ^ mixed >> 29, parent.height - 1};
}

typedef enum forking { SHARED, ON_ONE_WORKER, ON_EACH, FORKINGS } forking;

static size_t count_children(node parent, size_t workers) {
    return parent.height == 0 ? 0 : parent.seed % FORKINGS == ON_EACH ? workers : parent.seed / 16 % 4;
}

static size_t count_nodes(node top, size_t workers) { // NOLINT(misc-no-recursion)
    size_t count = 1;
    for (size_t i = 0; i < count_children(top, workers); i++)
        count += count_nodes(child_of(top, i), workers);
    return count;
}

enum { HEIGHT = 6 };

static oclet_status await_in_any_way(oclet_future *future, uint64_t choice) {
    size_t index;
    if (choice % 4 == 0)
        return oclet_future_wait_any(&future, 1, OCLET_FOREVER, &index);
    for (size_t i = 0; choice % 4 == 1 && i < oclet_future_count(future); i++)
        EXPECT(oclet_future_next(future, OCLET_FOREVER, &index) == OCLET_OK);
    return choice % 4 == 2 ? oclet_future_wait(future) : OCLET_OK;
}

static oclet_status visit(const oclet_task *task) {
    static _Thread_local size_t nesting;
    oclet_team *team = task->worker->team;
    size_t workers = oclet_team_size(team), *total = task->result;
    node own = child_of(*(const node *)task->user, task->index);
    oclet_task_desc desc = {.run = visit, .user = &own, .result_bytes = sizeof *total};
    if (own.seed % FORKINGS == ON_ONE_WORKER)
        desc.worker = oclet_team_worker(team, own.seed / 256 % workers);
    bool on_each = own.height > 0 && own.seed % FORKINGS == ON_EACH;
    oclet_future *children =
        on_each ? oclet_submit_each(team, &desc) : oclet_submit_many(team, count_children(own, workers), &desc);
    EXPECT(++nesting <= HEIGHT);
    EXPECT(await_in_any_way(children, own.seed / 4096) == OCLET_OK);
    *total = 1;
    for (size_t i = 0; i < oclet_future_count(children); i++) {
        const size_t *below = oclet_future_result(children, i);
        EXPECT(below);
        *total += *below;
    }
    nesting--;
    oclet_release(children);
    return OCLET_OK;
}

static void check_trees(oclet_team *team) {
    enum { ROOTS = 60 };
    node forest = {test_random(), HEIGHT};
    oclet_future *roots = SUBMIT(team, ROOTS, .run = visit, .user = &forest, .result_bytes = sizeof(size_t));
    assert_ok(oclet_future_wait(roots));
    size_t all = 0;
    for (size_t i = 0; i < ROOTS; i++) {
        size_t expected = count_nodes(child_of(forest, i), oclet_team_size(team));
        assert_int_equal(*(size_t *)MADE(oclet_future_result(roots, i)), expected);
        all += expected;
    }
    assert_int_equal(oclet_team_count_tasks(team).finished, all);
    oclet_release(roots);
    assert_ok(oclet_team_close(team));
}

TEST(random_trees_with_one_worker) {
    check_trees(team_of(1));
}

TEST(random_trees_with_several_workers_of_two_kinds) {
    fake_add_device((fake_device){"CPU", .type = CL_DEVICE_TYPE_CPU});
    check_trees(team_of(2));
}

static oclet_status fork_one(oclet_team *team, oclet_task_desc desc) {
    oclet_future *child = oclet_submit(team, &desc);
    oclet_status status = oclet_future_wait(child);
    oclet_release(child);
    return status;
}

typedef struct descent {
    size_t left;
    oclet_task_counts at_bottom;
} descent;

static oclet_status descend(const oclet_task *task) {
    descent *self = task->user;
    if (self->left-- > 0)
        return fork_one(task->worker->team, (oclet_task_desc){.run = descend, .user = self});
    oclet_release(oclet_submit_many(task->worker->team, 3, &(oclet_task_desc){.run = square_task, .result_bytes = 4}));
    self->at_bottom = oclet_team_count_tasks(task->worker->team);
    return OCLET_OK;
}

static oclet_status descend_from_chunk(const oclet_chunk *chunk) {
    return fork_one(chunk->worker->team, (oclet_task_desc){.run = descend, .user = chunk->user});
}

TEST(a_chunk_forks_a_deep_chain_which_the_team_counts) {
    oclet_team *team = team_of(1);
    descent chain = {299};
    assert_ok(FOR(team, .count = 1, .run = descend_from_chunk, .user = &chain));
    assert_ok(oclet_team_finish(team));
    const oclet_task_counts after = oclet_team_count_tasks(team);
    assert_memory_equal(&chain.at_bottom, (&(oclet_task_counts){3, 300, 0}), sizeof after);
    assert_memory_equal(&after, (&(oclet_task_counts){0, 0, 303}), sizeof after);
    assert_ok(oclet_team_close(team));
}

// Its frame is large, as TSan cannot follow the number of small ones that fill a stack.
static oclet_status fork_for_ever(const oclet_task *task) {
    volatile unsigned char frame[4096] = {1};
    *(size_t *)task->user += frame[0];
    oclet_status status = fork_one(task->worker->team, (oclet_task_desc){.run = fork_for_ever, .user = task->user});
    frame[0] = 0;
    return status;
}

TEST(a_chain_that_would_overflow_the_stack_is_refused) {
    oclet_team *team = team_of(1);
    size_t levels = 0;
    oclet_future *top = SUBMIT(team, 1, .run = fork_for_ever, .user = &levels);
    assert_fails(oclet_future_wait(top), OCLET_ERROR_OUT_OF_MEMORY, "task 0", "oclet_submit: ", "stack");
    assert_true(strlen(oclet_last_error()->message) < 1000);
    assert_true(levels > 50);
    assert_int_equal(oclet_team_count_tasks(team).finished, levels);
    oclet_release(top);
    assert_ok(oclet_team_close(team));
}

static oclet_status launch_and_fork(const oclet_task *task) {
    const oclet_worker *worker = task->worker;
    oclet_buffer *out = oclet_buffer_create(worker->context, &(oclet_buffer_desc){.type = OCLET_UINT, .count = 1});
    oclet_kernel *square = oclet_program_kernel(((squarer *)worker->state)->program, "square");
    EXPECT(oclet_run(worker->queue, square, OCLET_RANGE(1), out, 3) == OCLET_OK);
    oclet_release(out);
    *(oclet_status *)task->user = fork_one(worker->team, (oclet_task_desc){.run = square_task, .result_bytes = 4});
    return OCLET_OK;
}

TEST(a_failed_command_fails_the_task_that_issued_it_and_not_its_child) {
    oclet_team *team = team_of(1);
    oclet_status child = OCLET_ERROR_INVALID;
    fake_fail_command(1, CL_OUT_OF_RESOURCES);
    oclet_future *parent = SUBMIT(team, 1, .run = launch_and_fork, .user = &child);
    assert_fails(oclet_future_wait(parent), OCLET_ERROR_DRIVER, "task 0", "CL_OUT_OF_RESOURCES");
    assert_ok(child);
    oclet_release(parent);
    assert_ok(oclet_team_close(team));
}

static oclet_status fork_squares(const oclet_task *task) {
    oclet_future *children = oclet_submit_many(
        task->worker->team, 50, &(oclet_task_desc){.run = square_task, .result_bytes = 4, .repeatable = true});
    oclet_status status = oclet_future_wait(children);
    if (status == OCLET_OK)
        *(cl_uint *)task->result = *(cl_uint *)oclet_future_result(children, 49);
    oclet_release(children);
    return status;
}

TEST(others_finish_the_children_of_a_worker_that_is_lost) {
    oclet_team *team = team_of(2);
    lose_after(team, 0, 1);
    oclet_future *parent =
        SUBMIT(team, 1, .run = fork_squares, .result_bytes = 4, .worker = oclet_team_worker(team, 0));
    assert_int_equal(*(cl_uint *)MADE(oclet_future_result(parent, 0)), 49 * 49);
    oclet_release(parent);
    oclet_release(team);
}

TEST(a_join_ends_when_the_last_worker_is_lost) {
    oclet_team *team = team_of(1);
    lose_after(team, 0, 5);
    oclet_future *parent = SUBMIT(team, 1, .run = fork_squares, .result_bytes = 4);
    assert_fails(oclet_future_wait(parent), OCLET_ERROR_DRIVER, "CL_OUT_OF_RESOURCES");
    assert_int_equal(oclet_team_count_tasks(team).finished, 51);
    assert_not_made(oclet_submit(team, &(oclet_task_desc){.run = square_task}), OCLET_ERROR_DRIVER, "no worker left");
    oclet_release(parent);
    oclet_release(team);
}

// Each step submits the next and does not wait for it, but does wait for a task on the other worker.
static oclet_status step(const oclet_task *task) {
    static _Thread_local size_t nesting;
    oclet_team *team = task->worker->team;
    size_t *left = task->user;
    EXPECT(nesting++ == 0);
    if (--*left > 0)
        oclet_release(oclet_submit(team, &(oclet_task_desc){.run = step, .user = left, .worker = task->worker}));
    oclet_status status =
        fork_one(team, (oclet_task_desc){.run = square_task, .result_bytes = 4, .worker = oclet_team_worker(team, 1)});
    nesting--;
    return status;
}

TEST(tasks_that_submit_their_successors_do_not_pile_up_on_the_stack) {
    oclet_team *team = team_of(2);
    size_t left = 100;
    oclet_release(SUBMIT(team, 1, .run = step, .user = &left, .worker = oclet_team_worker(team, 0)));
    assert_ok(oclet_team_finish(team));
    assert_int_equal(left, 0);
    assert_ok(oclet_team_close(team));
}
