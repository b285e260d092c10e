#pragma once

#include "memory/buffer.h"
#include "memory/host_transfer.h"

/* Fills a buffer that nothing else has seen yet. */
oclet_status transfer_initial_data(oclet_buffer *buffer, const void *data);
