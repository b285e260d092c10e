#pragma once

#include "device/device.h"

/* Frees a device's record of how it has been split. The parts are freed with the other unlisted devices. */
void splits_free(struct split *newest);
