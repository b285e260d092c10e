#pragma once

#include "memory/buffer.h"
#include "memory/host_transfer.h"

/* Check the host's side of a transfer: a pointer to `bytes`, or a range of a block. */
oclet_status transfer_check_host(const oclet_buffer *buffer, bool upload, const void *host, oclet_host_array array,
                                 size_t bytes, const char *call);
oclet_status transfer_check_block(const oclet_buffer *buffer, const oclet_host_block *block, size_t block_offset,
                                  size_t count, const char *call);

/* Describes a transfer of `count` elements from `offset` in the buffer, which have been checked. */
host_transfer transfer_describe(oclet_buffer *buffer, bool upload, size_t offset, size_t count, const void *host);

/* Fills a buffer that nothing else has seen yet. */
oclet_status transfer_initial_data(oclet_buffer *buffer, const void *data);
