/* Parameters for devices that CLBlast has none for. */
#pragma once

#include <oclet/device.h>

/* Gives CLBlast the table's parameters for that device and precision, once in the process, as they then hold for every
 * context. Products smaller than a cube of `*small_side` take one kernel; it is 0 if the table has no entry. */
oclet_status tuning_apply(oclet_device *device, bool doubles, size_t *small_side);
