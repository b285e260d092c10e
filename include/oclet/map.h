/* Device memory, lent to the host.
 *
 * While a buffer is mapped, commands that would write it are refused; so are those that would read it, if the mapping
 * may write. That goes for all its views. Several mappings may be open if they only read or do not overlap. A view
 * that is not contiguous cannot be mapped.
 */
#ifndef OCLET_MAP_H
#define OCLET_MAP_H

#include <oclet/buffer.h>

OCLET_BEGIN_DECLS

typedef enum oclet_map_mode {
    OCLET_MAP_READ = 1,
    OCLET_MAP_WRITE,   /* the host may both read and write */
    OCLET_MAP_DISCARD, /* write all of it: the old contents are not fetched */
} oclet_map_mode;

/* oclet_map waits until the memory is there. oclet_map_async returns at once, and oclet_mapping_data waits instead. */
OCLET_API oclet_mapping *oclet_map(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count,
                                   oclet_map_mode mode, const oclet_sync *sync);
OCLET_API oclet_mapping *oclet_map_async(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count,
                                         oclet_map_mode mode, const oclet_sync *sync);

/* The memory, valid until it is unmapped. NULL if mapping failed or it has been unmapped. */
OCLET_API void *oclet_mapping_data(oclet_mapping *mapping);

/* For an image: the bytes from one row, and one slice, to the next. 0 for a buffer. */
OCLET_API size_t oclet_mapping_row_pitch_bytes(const oclet_mapping *mapping);
OCLET_API size_t oclet_mapping_slice_pitch_bytes(const oclet_mapping *mapping);

/* Gives the memory back; a second time is refused. The handle must still be released. Releasing a mapping that is
 * still open unmaps it on the queue that mapped it, so most programs never call this. */
OCLET_API OCLET_NODISCARD oclet_status oclet_unmap(oclet_queue *queue, oclet_mapping *mapping, const oclet_sync *sync);

OCLET_END_DECLS
#endif
