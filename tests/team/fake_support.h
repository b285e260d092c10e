/* Teams on the fake driver. */
#ifndef TEST_TEAM_FAKE_SUPPORT_H
#define TEST_TEAM_FAKE_SUPPORT_H

#include "fake/fake.h"
#include "support.h"

static inline void square_on_host(const fake_launch *launch) {
    cl_uint *out = launch->arguments[0], first = *(cl_uint *)launch->arguments[1];
    for (cl_uint i = 0; i < launch->global[0]; i++)
        out[i] = (first + i) * (first + i);
}

/* Up to four, each on a platform of its own. Workers come in this order. */
static inline void add_gpus(size_t count) {
    static const char *const names[] = {"A", "B", "C", "D"};
    fake_add_kernel("square", "global uint *out, uint first", square_on_host);
    for (size_t i = 0; i < count; i++) {
        fake_add_platform((fake_platform){names[i]});
        fake_add_device((fake_device){names[i]});
    }
}

static inline oclet_team *team_of(size_t gpus) {
    add_gpus(gpus);
    return MADE(NEW_TEAM(SQUARERS));
}

static inline void lose_after(oclet_team *team, size_t index, size_t commands) {
    fake_lose_device(oclet_device_handle(MADE(oclet_team_worker(team, index))->device), commands, CL_OUT_OF_RESOURCES);
}

#endif
