/* A program's entry in the cache. Faults are logged, and go no further. */
#pragma once

#include "program/program.h"

/* Loads the program from its entry, and returns whether that worked. */
bool cache_entry_restore(oclet_program *program);

/* Whether the entry of a program that has just been compiled is to hold its binary at once. */
bool cache_entry_takes_binary(const oclet_program *program);

void cache_entry_publish(oclet_program *program);
