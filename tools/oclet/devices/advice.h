#pragma once

#include "../tool.h"

/* After a failure to list devices. If there is no loader, platform or usable device, it adds to the error's message
 * what to install or check. Returns `status`. */
oclet_status add_advice(oclet_status status);
