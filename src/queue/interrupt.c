#include "queue/interrupt.h"

#include "queue/wait.h"

#include <oclet/binding.h>

enum { CHECK_INTERVAL = 100 * MILLISECOND };

typedef bool (*check_function)(void);
static _Atomic(check_function) user_check;

void oclet_set_interrupt_check(bool (*check)(void)) {
    user_check = check;
}

bool interrupt_has_check(void) {
    return user_check != NULL;
}

bool interrupted_before_command(command *awaited, int64_t deadline) {
    check_function check = user_check;
    for (int64_t now; check && (now = os_now()) < deadline;) {
        if (wait_for_command(awaited, MIN(deadline, now + CHECK_INTERVAL)))
            return false;
        if (check())
            return true;
    }
    return false;
}

bool interrupted_before_queue(oclet_queue *queue) {
    check_function check = user_check;
    if (!check)
        return false;
    lock_acquire(&queue->schedule->mutex);
    uint64_t issued = queue->schedule->issued;
    lock_release(&queue->schedule->mutex);
    while (!wait_for_queue(queue, issued, os_now() + CHECK_INTERVAL))
        if (check())
            return true;
    return false;
}

bool interrupted_before_use(oclet_queue *queue, const memory_use *use) {
    if (!user_check)
        return false;
    lock_acquire(&queue->schedule->mutex);
    command *earlier =
        object_ref(use->mode == ACCESS_READ ? use->resource->last_write : resource_busy_with(use->resource));
    lock_release(&queue->schedule->mutex);
    bool interrupted = (!queue->info.out_of_order && interrupted_before_queue(queue)) ||
                       (earlier && interrupted_before_command(earlier, WAIT_FOREVER));
    object_unref(earlier);
    return interrupted;
}

oclet_status interrupt_fail(const char *call) {
    return FAIL(OCLET_ERROR_CANCELLED, "%s: the wait was interrupted", call);
}
