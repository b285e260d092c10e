#pragma once

#include "fuzz.h"

#include "fake/fake.h"

#include <oclet/oclet.h>

/* On the fake driver, with no cache. */
static inline oclet_context *open_fake_context(void) {
    REQUIRE(oclet_set_driver_path(FAKE_DRIVER) == OCLET_OK);
    oclet_context *context = oclet_context_create(&(oclet_context_desc){.cache = {.off = true}});
    REQUIRE(context);
    return context;
}
