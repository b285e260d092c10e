/* PoCL knows an image or a sampler only by its type's own name. A program with one behind a typedef is built again,
 * with the parameter spelled out. */
#pragma once

#include "program/kernel.h"
#include "program/source/stage.h"

/* Whether the driver would misread the parameter. */
bool respell_is_needed(const oclet_kernel *kernel, const oclet_parameter *parameter);

/* Replaces the driver's program, if that is needed and the result builds. */
oclet_status respell_program(oclet_program *program);
