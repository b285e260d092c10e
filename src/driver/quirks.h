/* All that Oclet knows of particular drivers. Of one that is not in the table it assumes only the specification. */
#pragma once

#include <oclet/device.h>

enum { LARGE_LOCAL_BYTES = 220 << 10 };

/* Every field is a bool. */
typedef struct quirks {
    /* Short cuts, which the specification does not allow. Each is granted only where it has been seen to hold. */

    /* A marker fails if an earlier command of its in-order queue has, so commands need no events of their own. */
    bool markers_share_failures;
    /* Asking for an event's status is enough to see it end, even if its command has hung or crashed. */
    bool polling_is_enough;
    /* A command that polls as complete needs no wait to make its writes visible. */
    bool complete_is_visible;
    /* A buffer over the size that a device reports as its largest, if the driver makes one, works like any other. */
    bool large_buffers_work;
    /* A kernel runs in the groups that it requires, whatever limit is reported for it. */
    bool required_groups_run;
    /* A kernel builds whatever group size it requires, and reports that size, which the type probe uses. */
    bool builds_any_required_group;
    /* Kernels may hold PTX, NVIDIA's assembly language. */
    bool takes_ptx;
    /* A kernel's own arrays may take up to LARGE_LOCAL_BYTES of local memory, whatever the device reports. */
    bool large_local_arrays_run;
    /* native_sin and native_cos are accurate enough for a Fourier transform. */
    bool native_sines_are_accurate;

    /* On a CPU, a function such as sin gives an item the same bits whatever its place in its group. */
    bool functions_round_alike;
    /* A build with -cl-opt-disable is far quicker, which the type probe uses. */
    bool optimising_is_slow;
    /* Its own cache of programs notices when a header that a source includes has changed. */
    bool cache_sees_headers;
    /* OpenCL 1.0's clSetCommandQueueProperty turns a queue's profiling on and off, and does not wait. That matters,
     * as profiling doubles what a command with an event costs there. */
    bool profiling_switches;

    /* Which of oclet-math's parameters for matrix products were tuned on it. */
    bool tuned_as_h100, tuned_as_pocl;
    bool vectors_gain_nothing;

    /* Faults, which the library works round. */

    /* clFlush runs the queue to its end, so it hangs behind an unset user event. */
    bool flush_blocks;
    /* The commands of all contexts share unguarded state, so kernels lose groups if two threads run them. */
    bool one_thread_at_a_time;
    /* A thread that waits in the driver joins its workers, which can then deadlock over an out-of-order queue. */
    bool out_of_order_wait_hangs;
    /* A worker that is the last to let go of an out-of-order queue waits for itself. Its commands' events end before it
     * lets go, but clFinish returns after. */
    bool out_of_order_release_hangs;
    /* Releasing a sub-buffer crashes if two have overlapped. */
    bool sub_buffers_cannot_overlap;
    /* A copy or a fill of a 1D image array reaches only its first layer. */
    bool first_layer_only;
    /* Filling a 3D image waits for its queue, so it hangs behind a user event. */
    bool fill_3d_blocks;
    /* A copy from an image multiplies the offset in the buffer by the size of a pixel, and one between a 1D array and
     * another kind of image takes rows for slices. */
    bool misplaces_image_copies;
    /* Of a 2D image that lies in a buffer, a copy takes pixels for bytes or ignores the row pitch, or a fill ignores
     * where the sub-buffer starts. */
    bool mishandles_images_over_buffers;
    /* Each object becomes the oldest SPIR-V that can express it, and objects of different versions do not link. */
    bool links_one_spirv_version;
    /* The compiler crashes on a choice between a loaded byte and a constant that has both ones and zeros. */
    bool byte_constants_crash;
    /* With AVX-512, it crashes on some such choices between wider integers, where it moves the constant out of a loop.
     */
    bool word_constants_crash;
    /* When the compiler unrolls a loop that passes structs by value, it drops all but the last turn's stores to them.
     */
    bool unrolling_loses_stores;
    /* A build with -g fails. */
    bool refuses_debug_option;
    /* A parameter that has once been given shared virtual memory refuses an ordinary buffer, or ignores it. */
    bool svm_arguments_stick;
    /* A kernel that shuffles within sub-groups builds, but lacks a symbol, and aborts the process when it is run. */
    bool shuffles_do_not_link;
    /* A kernel with no local memory reports one byte. */
    bool phantom_local_byte;
    /* A kernel with no parameter does not assemble under -cl-kernel-arg-info. */
    bool needs_a_parameter;
    /* An image or a sampler parameter behind a typedef reads garbage, or crashes. */
    bool blind_to_typedefs;
    /* A value that was read from local memory is read again after a barrier, when it may have been rewritten. */
    bool rereads_local_memory;
    /* The compiler adds barriers to loops, and then miscompiles one that is under a condition. */
    bool adds_barriers_to_loops;
    /* A group whose items' private memory is together larger than a thread's stack crashes. */
    bool group_shares_a_stack;
    /* Taking a binary compiles every kernel, which otherwise waits for its first launch. */
    bool binary_compiles_kernels;
    /* Taking a binary before the first launch leaves program-scope variables without their initial values. */
    bool binary_spoils_variables;
    /* It quotes a fault's line from the text that it was given, ignoring #line, and has no text for a binary. */
    bool quotes_its_text;
} quirks;

quirks quirks_of(const oclet_platform_info *platform, const oclet_device_info *device);

/* The same, for the optional libraries, which have only the public API. */
static inline quirks quirks_of_device(const oclet_device *device) {
    const oclet_device_info *info = oclet_device_get_info(device);
    return quirks_of(oclet_platform_get_info(info->platform), info);
}

/* Adds those of `more`. */
void quirks_add(quirks *self, const quirks *more);

/* Lists of environment variables, each ending in NULL: those that a driver adds to every build's options; the
 * beginnings of those that may change the code that it compiles; and the exceptions to that. */
extern const char *const quirks_option_variables[], *const quirks_variable_prefixes[],
                                                        *const quirks_harmless_variables[];
