/* The names by which a kernel could tell how its range is divided into launches and groups. */
#pragma once

#include "program/preprocess/macro.h"

#include <oclet/kernel.h>

typedef enum name_use { USE_MENTION, USE_CALL, USE_IN_ATTRIBUTE } name_use;

/* The most freedom that a kernel can have if it reaches that use of the name. A call is a mention too. */
oclet_freedom freedom_despite(const pp_token *name, name_use use);

/* Whether it is a built-in function whose result the language fixes only to within some error. */
bool function_approximates(const pp_token *name);
