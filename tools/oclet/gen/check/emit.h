/* Writes out a program whose functions have all been visited. */
#pragma once

#include "function.h"

/* `declarations` are those outside functions, in order. */
const char *emit_program(checked_program *program, cursor_list declarations, const rewriting_request *request);
