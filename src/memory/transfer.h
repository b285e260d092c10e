#pragma once

#include "memory/buffer.h"

/* Whether that much plain memory goes through the staging pipeline on its way to or from the device. */
bool transfer_is_staged(const oclet_device *device, size_t bytes);

/* Fills a buffer that nothing else has seen yet. */
oclet_status transfer_initial_data(oclet_queue *queue, oclet_buffer *buffer, const void *data);
