#pragma once

#include "test.h"

/* Writes and reads back ranges of every size class up to `largest` bytes, at odd offsets and odd host addresses, and
 * says whether all matched a copy kept on the host. It asserts nothing, so any thread may call it. */
bool round_trips_match(oclet_queue *queue, size_t largest, uint64_t seed);
