/* Every fault at every point, on the default device, for the workloads that need a real compiler. */
#include "workloads.h"

#define SWEEP(name, run)                                                                                               \
    TEST(name) {                                                                                                       \
        write_program_inputs();                                                                                        \
        sweep_calls_memory_and_files(run);                                                                             \
    }

SWEEP(buffers, use_buffers)
SWEEP(strided_views, use_strided_views)
SWEEP(events, use_events)
SWEEP(raw_handles, use_raw_handles)
SWEEP(structs, use_structs)
SWEEP(linking, compile_and_link)
SWEEP(reduce_and_scan, use_reduce_and_scan)
SWEEP(select_and_sort, use_select_and_sort)
SWEEP(expressions, use_expressions)
SWEEP(axes_and_tables, use_axes_and_tables)
SWEEP(segments, use_segments)
SWEEP(bins, use_bins)
SWEEP(top, use_top)
SWEEP(orders, use_orders)
SWEEP(columns, use_columns)

#ifdef HAS_MATH
SWEEP(matrices, use_matrices)
SWEEP(batches, use_batches)
#if HAS_FFT
SWEEP(transforms, use_transforms)
#else
TEST(transforms) {
    test_skip("there is no VkFFT");
}
#endif
#endif
