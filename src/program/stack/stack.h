/* PoCL runs a whole work-group on one thread, with every item's private variables on its stack at once. It reports
 * neither how large they are nor a group size that fits, and overflows. So there the library finds both out. */
#pragma once

#include "program/kernel.h"
#include "program/source/stage.h"

/* Each gives a built program's kernels their `stack_bytes`, on a driver that needs that. The first reads a binary
 * that the caller has. The second asks the driver for the program's binary. As that makes the driver compile every
 * kernel, the third compiles the source to an object and reads the binary of that. */
oclet_status stack_measure_binary(oclet_program *program, oclet_bytes binary);
oclet_status stack_measure(oclet_program *program);
oclet_status stack_measure_source(oclet_program *program, const stage *staged);

/* False only if the source declares no array, so that measuring would be a waste. */
bool stack_may_be_large(const source *seen);

/* Corrects what the driver said of the kernel on a device. */
void stack_limit(oclet_kernel *kernel, const oclet_device *device, oclet_kernel_limits *limits);

bool stack_holds_group(const oclet_kernel *kernel, const oclet_device *device, size_t items);

/* Refuses a group that would overflow. */
oclet_status stack_check_group(const oclet_kernel *kernel, const oclet_device *device, size_t items);
