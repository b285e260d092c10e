/* The first half of a build: checking the descriptor and reading what it names. Nothing of it is needed afterwards. */
#pragma once

#include "program/program.h"

/* What the second half needs, beyond the program's source and saved file. */
typedef struct build_request {
    oclet_bytes *binaries; /* copies, one for each device, or NULL */
    size_t binary_count;
} build_request;

typedef enum request_goal {
    GOAL_EXECUTABLE,
    GOAL_SAVED, /* the same, but the path must hold a saved program */
    GOAL_OBJECT,
} request_goal;

/* Makes the program, with one reference, for the public function `call`. On failure there is nothing to free. */
oclet_program *request_open(build_request *self, oclet_context *context, const oclet_program_desc *desc,
                            request_goal goal, const char *call);
void request_close(build_request *self);
