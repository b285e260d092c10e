/* The value of an #if. */
#pragma once

#include "program/preprocess/macro.h"

typedef enum truth { TRUTH_FALSE, TRUTH_TRUE, TRUTH_UNKNOWN } truth;

/* Of an expression whose macros have been expanded. A name that is left may be a macro of the driver's. */
truth condition_evaluate(const pp_list *expression);
