/* Tasks and futures. */
#include "fake_support.h"
#include "support/system.h"

TEST(many_tasks_give_their_results_and_none_is_valid) {
    oclet_team *team = team_of(3);
    oclet_future *many = SUBMIT(team, 200, .run = square_task, .result_bytes = sizeof(cl_uint));
    for (size_t i = 200; i-- > 0;)
        assert_int_equal(*(cl_uint *)MADE(oclet_future_result(many, i)), i * i);
    assert_not_made(oclet_future_result(many, 200), OCLET_ERROR_INVALID, "the index is 200", "200 tasks");

    oclet_future *none = SUBMIT(team, 0, .run = square_task);
    size_t index;
    assert_true(oclet_future_poll(none));
    assert_ok(oclet_future_wait(none));
    assert_fails(oclet_future_next(none, OCLET_FOREVER, &index), OCLET_ERROR_NOT_FOUND, "no more tasks");
    assert_fails(oclet_future_first(none, OCLET_FOREVER, &index), OCLET_ERROR_NOT_FOUND, "no tasks");
    oclet_release(many);
    oclet_release(none);
    oclet_release(team);
}

static oclet_status only_launch(const oclet_task *task) {
    const oclet_worker *worker = task->worker;
    oclet_buffer *out = oclet_buffer_create(worker->context, &(oclet_buffer_desc){.type = OCLET_UINT, .count = 1});
    oclet_status status = oclet_run(worker->queue, oclet_program_kernel(((squarer *)worker->state)->program, "square"),
                                    OCLET_RANGE(1), out, 3);
    oclet_release(out);
    ++*(atomic_int *)task->user;
    return status;
}

TEST(a_task_is_done_when_its_device_work_is) {
    oclet_team *team = team_of(1);
    atomic_int returned = 0;
    fake_pause(true);
    oclet_future *future = SUBMIT(team, 1, "slow", only_launch, &returned);
    await_count(&returned, 1);
    assert_fails(oclet_future_wait_for(future, 0.02), OCLET_ERROR_TIMEOUT, "1 of the 1 task of future \"slow\"");
    assert_false(oclet_future_poll(future));
    assert_refused(oclet_future_wait_for(future, -1), "time-out");
    fake_pause(false);
    assert_ok(oclet_future_wait(future));
    oclet_release(future);

    fake_fail_command(1, CL_OUT_OF_RESOURCES);
    future = SUBMIT(team, 1, .run = only_launch, .user = &returned, .repeatable = true);
    assert_fails(oclet_future_wait(future), OCLET_ERROR_DRIVER, "on worker 0 (A)", "CL_OUT_OF_RESOURCES");
    assert_int_equal(oclet_last_error()->cl_code, CL_OUT_OF_RESOURCES);
    assert_ok(oclet_worker_status(oclet_team_worker(team, 0))); // one failed command is no lost device
    assert_int_equal(returned, 2);
    oclet_release(future);
    assert_ok(oclet_team_close(team));
}

static oclet_status fail_if_odd(const oclet_task *task) {
    if (task->index == 3)
        return OCLET_ERROR_UNSUPPORTED;
    return task->index % 2 ? own_failure() : OCLET_OK;
}

TEST(a_failed_task_reports_its_own_message_and_the_others_go_on) {
    oclet_team *team = team_of(1);
    oclet_future *future = SUBMIT(team, 6, "frames", fail_if_odd, .result_bytes = 1);
    for (int i = 0; i < 2; i++)
        assert_fails(oclet_future_wait(future), OCLET_ERROR_IO,
                     "task 1 of future \"frames\", on worker 0 (A): the disc is full");
    assert_non_null(oclet_future_result(future, 4));
    assert_not_made(oclet_future_result(future, 3), OCLET_ERROR_UNSUPPORTED, "task 3",
                    "(A): the function returned OCLET_ERROR_UNSUPPORTED");
    assert_ok(oclet_team_finish(team));
    oclet_release(future);

    oclet_release(SUBMIT(team, 6, .run = fail_if_odd));
    assert_fails(oclet_team_finish(team), OCLET_ERROR_IO, "task 1");
    assert_ok(oclet_team_finish(team));
    oclet_release(SUBMIT(team, 6, .run = fail_if_odd));
    oclet_release(team);
}

static oclet_status pass_backwards(const oclet_task *task) {
    oclet_task mirrored = *task;
    mirrored.index = 2 - task->index;
    EXPECT(pass_turnstile(&mirrored) == OCLET_OK);
    return task->index == 1 ? own_failure() : OCLET_OK;
}

TEST(results_come_in_order_of_completion) {
    oclet_team *team = team_of(3);
    turnstile stile = {0};
    oclet_future *future = SUBMIT(team, 3, .run = pass_backwards, .user = &stile);
    size_t index;
    assert_fails(oclet_future_next(future, 0.01, &index), OCLET_ERROR_TIMEOUT, "3 of the 3 tasks");
    assert_int_equal(index, OCLET_NO_TASK);
    for (size_t expected = 3; expected-- > 0;) {
        stile.open++;
        assert_int_equal(oclet_future_next(future, OCLET_FOREVER, &index), expected == 1 ? OCLET_ERROR_IO : OCLET_OK);
        assert_int_equal(index, expected);
    }
    assert_fails(oclet_future_next(future, OCLET_FOREVER, &index), OCLET_ERROR_NOT_FOUND, "no more");
    oclet_release(future);
    assert_ok(oclet_team_close(team));
}

TEST(of_several_futures_the_one_that_ended_first_is_given) {
    oclet_team *team = team_of(3), *other = MADE(NEW_TEAM(.filter = {"a"}));
    turnstile stiles[3] = {0};
    oclet_future *futures[4];
    for (size_t i = 0; i < 3; i++)
        futures[i] = SUBMIT(team, 1, .run = pass_turnstile, .user = &stiles[i]);
    futures[3] = SUBMIT(other, 0, .run = count_task);
    size_t index;
    assert_refused(oclet_future_wait_any(futures, 4, 0, &index), "different teams");
    assert_fails(oclet_future_wait_any(futures, 3, 0, &index), OCLET_ERROR_TIMEOUT, "had not ended");
    for (size_t i = 3; i-- > 0;) {
        stiles[i].open = 1;
        assert_ok(oclet_future_wait_any(futures, i + 1, OCLET_FOREVER, &index));
        assert_int_equal(index, i);
    }
    assert_ok(oclet_future_wait_any(futures, 3, 0, &index));
    assert_int_equal(index, 2);
    for (size_t i = 0; i < 4; i++)
        oclet_release(futures[i]);
    oclet_release(team);
    oclet_release(other);
}

// Task 0 is slow and fails, 1 fails, 2 succeeds, and the rest are slow.
static oclet_status race(const oclet_task *task) {
    if (task->index == 0 || task->index > 2)
        EXPECT(reaches(&((turnstile *)task->user)->open, 1));
    return task->index < 2 ? own_failure() : OCLET_OK;
}

TEST(the_first_success_wins_and_cancels_the_rest) {
    oclet_team *team = team_of(2);
    turnstile stile = {0};
    oclet_future *future = SUBMIT(team, 50, .run = race, .user = &stile, .result_bytes = 1);
    size_t index;
    assert_ok(oclet_future_first(future, OCLET_FOREVER, &index));
    assert_int_equal(index, 2);
    stile.open = 1;
    assert_not_made(oclet_future_result(future, 4), OCLET_ERROR_CANCELLED, "task 4");
    assert_ok(oclet_team_finish(team)); // the losers' failures are of no interest
    oclet_release(future);

    future = SUBMIT(team, 2, .run = race, .user = &stile);
    assert_fails(oclet_future_first(future, OCLET_FOREVER, &index), OCLET_ERROR_IO, "the disc is full");
    assert_true(index < 2);
    oclet_release(future);
    assert_ok(oclet_team_close(team));
}

TEST(cancelling_ends_only_what_has_not_started) {
    oclet_team *team = team_of(2);
    turnstile stile = {0};
    atomic_int ran = 0;
    oclet_future *first = SUBMIT(team, 5, .run = pass_turnstile, .user = &stile);
    await_count(&stile.started, 2);
    oclet_future *second = SUBMIT(team, 4, .run = count_task, .user = &ran);
    oclet_release(SUBMIT(team, 2, .run = count_task, .user = &ran, .worker = oclet_team_worker(team, 1)));
    assert_int_equal(oclet_future_cancel(first), 3);
    assert_int_equal(oclet_future_cancel(first), 0);
    assert_int_equal(oclet_team_cancel(team), 6);
    assert_fails(oclet_future_wait(second), OCLET_ERROR_CANCELLED, "4 of the 4 tasks");
    assert_false(oclet_future_poll(first));
    stile.open = 5;
    assert_fails(oclet_future_wait(first), OCLET_ERROR_CANCELLED, "3 of the 5 tasks");
    assert_ok(oclet_team_close(team));
    assert_int_equal(stile.ended, 2);
    assert_int_equal(ran, 0);
    oclet_release(first);
    oclet_release(second);
}

static oclet_status fail_chunk(const oclet_chunk *chunk) {
    (void)chunk;
    return own_failure();
}

static oclet_status try_waiting(const oclet_task *task) {
    oclet_team *team = task->worker->team;
    EXPECT(*(cl_uint *)oclet_future_result(task->user, 3) == 9);
    EXPECT(oclet_team_finish(team) == OCLET_ERROR_INVALID);
    EXPECT(FOR(team, .count = 1, .run = fail_chunk) == OCLET_ERROR_INVALID);
    return oclet_future_wait(task->user);
}

TEST(a_task_that_waits_for_its_own_team_is_refused_rather_than_hung) {
    oclet_team *team = team_of(1);
    oclet_future *earlier = SUBMIT(team, 4, .run = square_task, .result_bytes = 4);
    oclet_release(SUBMIT(team, 1, .run = try_waiting, .user = earlier));
    assert_refused(oclet_team_close(team), "oclet_future_wait: a worker must not wait for its own team");
    oclet_release(earlier);
}

static oclet_status note_worker(const oclet_task *task) {
    *(size_t *)task->result = task->worker->index;
    return OCLET_OK;
}

TEST(an_idle_gpu_is_preferred_and_a_busy_one_is_helped) {
    fake_add_device((fake_device){"CPU", .type = CL_DEVICE_TYPE_CPU});
    oclet_team *team = team_of(1);
    turnstile stile = {0};
    for (size_t i = 0; i < 100; i++) {
        if (i == 50)
            oclet_release(SUBMIT(team, 1, .run = pass_turnstile, .user = &stile, .worker = oclet_team_worker(team, 0)));
        oclet_future *future = SUBMIT(team, 1, .run = note_worker, .result_bytes = sizeof(size_t));
        assert_int_equal(*(size_t *)MADE(oclet_future_result(future, 0)), i >= 50);
        oclet_release(future);
    }
    stile.open = 1;
    assert_ok(oclet_team_close(team));
}

// Worker 0 waits until worker 1 has lost its device.
static oclet_status square_after_loss(const oclet_task *task) {
    const oclet_worker *doomed = oclet_team_worker(task->worker->team, 1);
    while (task->worker != doomed && oclet_worker_status(doomed) == OCLET_OK)
        usleep(200);
    EXPECT(*(cl_uint *)task->result == 0);
    *(cl_uint *)task->result = 77;
    return square_task(task);
}

static size_t failures_with_a_loss(bool repeatable) {
    oclet_team *team = team_of(2);
    lose_after(team, 1, 20);
    oclet_future *future = SUBMIT(team, 40, .run = square_after_loss, .result_bytes = 4, .repeatable = repeatable);
    size_t failures = 0;
    for (size_t i = 0; i < 40; i++) {
        const cl_uint *result = oclet_future_result(future, i);
        assert_true(result ? *result == i * i : oclet_last_error()->cl_code == CL_OUT_OF_RESOURCES);
        failures += !result;
    }
    assert_true(items_done_by(team, 1) > 0);
    assert_fails(oclet_worker_status(oclet_team_worker(team, 1)), OCLET_ERROR_DRIVER,
                 "worker 1 (B) has lost its device");
    assert_not_made(oclet_submit(team, &(oclet_task_desc){.run = count_task, .worker = oclet_team_worker(team, 1)}),
                    OCLET_ERROR_DRIVER, "has lost its device");
    oclet_release(future);
    assert_ok(oclet_team_close(team));
    return failures;
}

TEST(a_lost_device_fails_one_task_and_gets_no_more) {
    assert_int_equal(failures_with_a_loss(false), 1);
}

TEST(a_repeatable_task_runs_elsewhere) {
    assert_int_equal(failures_with_a_loss(true), 0);
}

TEST(tasks_that_nobody_is_left_to_run_fail) {
    oclet_team *team = team_of(2);
    turnstile stile = {0};
    oclet_release(SUBMIT(team, 2, .run = pass_turnstile, .user = &stile));
    await_count(&stile.started, 2);
    oclet_future *own = SUBMIT(team, 3, .run = square_task, .result_bytes = 4, .worker = oclet_team_worker(team, 0));
    oclet_future *shared = SUBMIT(team, 5, .run = square_task, .result_bytes = 4, .repeatable = true);
    lose_after(team, 0, 0);
    lose_after(team, 1, 0);
    stile.open = 2;
    assert_not_made(oclet_future_result(own, 2), OCLET_ERROR_DRIVER, "has no worker left: worker 0 (A) has lost");
    assert_fails(oclet_future_wait(shared), OCLET_ERROR_DRIVER, "CL_OUT_OF_RESOURCES");
    assert_not_made(oclet_submit(team, &(oclet_task_desc){.run = count_task}), OCLET_ERROR_DRIVER, "no worker left");
    oclet_release(own);
    oclet_release(shared);
    oclet_release(team);
}

static bool submit_and_cancel(size_t index, void *team) {
    bool passed = true;
    for (size_t round = 0; round < 200; round++) {
        atomic_int ran = 0;
        size_t count = (index + round) % 7;
        oclet_future *future = oclet_submit_many(team, count, &(oclet_task_desc){.run = count_task, .user = &ran});
        size_t cancelled = round % 3 ? 0 : oclet_future_cancel(future);
        passed &= oclet_future_wait(future) == (cancelled ? OCLET_ERROR_CANCELLED : OCLET_OK);
        passed &= (size_t)ran + cancelled == count;
        oclet_release(future);
    }
    return passed;
}

TEST(threads_share_a_team) {
    oclet_team *team = team_of(3);
    test_threads(4, submit_and_cancel, team);
    assert_ok(oclet_team_close(team));
}

static oclet_status fail_plainly(const oclet_task *task) {
    (void)task;
    return own_failure();
}

TEST(the_oldest_unreported_failure_is_kept_among_many) {
    oclet_team *team = team_of(1);
    oclet_future *early = SUBMIT(team, 1, "early", fail_plainly);
    for (int i = 0; i < 200; i++)
        oclet_release(SUBMIT(team, 1, i == 0 ? "first" : "later", fail_plainly));
    atomic_int count = 0;
    oclet_future *last = SUBMIT(team, 1, .run = count_task, .user = &count);
    assert_ok(oclet_future_wait(last));
    assert_fails(oclet_future_wait(early), OCLET_ERROR_IO, "early");
    assert_fails(oclet_team_finish(team), OCLET_ERROR_IO, "first");

    oclet_future *held = SUBMIT(team, 200, "held", fail_plainly), *later = SUBMIT(team, 1, "later", fail_plainly);
    oclet_release(SUBMIT(team, 200, "released", fail_plainly));
    assert_fails(oclet_future_wait(held), OCLET_ERROR_IO, "task 0 of future \"held\"");
    assert_fails(oclet_team_close(team), OCLET_ERROR_IO, "later");
    oclet_release(early);
    oclet_release(last);
    oclet_release(held);
    oclet_release(later);
}

TEST(failures_that_nobody_asks_for_do_not_pile_up) {
    enum { TASKS = 2000 };
    oclet_team *team = team_of(1);
    atomic_int count = 0;
    size_t before = 0;
    for (int i = 1; i <= TASKS; i++) {
        if (i == TASKS / 10) // by when whatever is made once is there
            before = system_heap_bytes();
        oclet_release(SUBMIT(team, 1, .run = fail_plainly));
        if (i % 20 == 0) {
            oclet_future *last = SUBMIT(team, 1, .run = count_task, .user = &count);
            assert_ok(oclet_future_wait(last));
            oclet_release(last);
        }
    }
    assert_true(system_heap_bytes() < before + 100 * (size_t)TASKS);
    assert_fails(oclet_team_close(team), OCLET_ERROR_IO, "the disc is full");
}
