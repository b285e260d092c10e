/* What the cache's entries are found by. */
#pragma once

#include "program/kernel.h"

/* Appends all that tells a device and its driver from those whose binaries it could not run. The first line names
 * them for people. */
void cache_identify_device(const oclet_device *device, text *identity);

/* Equal in builds of one source and configuration, even if they were saved without it; zero if it is not known. */
digest program_fingerprint(const oclet_program *program);

/* A hash of everything that decides what a build of this program makes. */
digest cache_key_of_program(const oclet_program *program);

/* The same for the kernel's best groups on one device; zero if its program has no fingerprint. */
digest cache_key_of_tuning(const oclet_kernel *kernel, size_t device_index);
