/* Nothing promises that a driver will run PTX as it should, and one that has lost an instruction gives zeros. */
#pragma once

#include "math/matrix/tensor/variant.h"

/* Runs a small product with the program, and waits for it. It has a queue of its own, as the caller's may be blocked.
 */
oclet_status tensor_self_check(const operation *caller, const tensor_variant *variant, oclet_program *program);
