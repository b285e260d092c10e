/* Reduce and scan by segments, which are given by their starts or by runs of equal keys. */
#pragma once

#include "algo/traversal/addressing.h"

/* Once `in` is bound, and before the user's inputs: checks the descriptor's fields, and binds any keys. */
oclet_status segments_bind(traversal *self, oclet_buffer *starts, oclet_buffer *keys, oclet_axes axes);

/* Refuses more items, or segments, than the kernels can count. */
oclet_status segments_check_size(const traversal *self, size_t segment_count);

/* The arguments for INPUT_LIST or OUTPUT_LIST in starts.cl. */
#define LIST_ARGS(from) OPERAND_ARGS(&(from)->elements), (from)->stride

/* Takes the starts, and expects the fault that they can have. The bits of the variant's options from STARTS_OPTION on
 * then hold their type, for starts_write_settings. */
enum { STARTS_OPTION = 8 };
oclet_status starts_bind(traversal *self, oclet_buffer *buffer, list *starts);
void starts_write_settings(const traversal *self, text *source);

/* MARKING_PARAMETERS in starts.cl. */
typedef struct marking {
    list starts;
    cl_uint start_count, uncleared;
} marking;
#define MARKING_ARGS(work) LIST_ARGS(&(work)->starts), (work)->start_count, (work)->uncleared

/* For a scan or a sort that has loaded starts.cl: checks them, and sets the traversal's marks. A caller whose next
 * kernel is one group may give `left`. If the work is small, it is then stored there, for that kernel to MARK_STARTS.
 */
oclet_status starts_mark(traversal *self, const list *starts, marking *left);

/* The rest of a reduce, once its items are bound and its operator is set. (by_starts.c, by_keys.c) */
oclet_status reduce_by_starts(traversal *self, const oclet_reduce_desc *desc);
oclet_status reduce_by_keys(traversal *self, const oclet_reduce_desc *desc);

/* For kernels whose groups each leave a piece (pieces.cl): the memory for them, if there are several; and the last
 * kernel, which joins them. */
oclet_status pieces_take(traversal *self, size_t groups, operand *pieces);
oclet_status pieces_join(traversal *self, size_t groups, const operand *pieces, const list *out, cl_ulong capacity);
