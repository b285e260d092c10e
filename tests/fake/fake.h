/* A fake OpenCL library, which Oclet loads as it would the real one. This header is how tests steer it.
 *
 * It is as unhelpful as the specification allows. A command starts only once its queue has been flushed, and then as
 * late as possible: when somebody asks about it or about something that follows it. Host memory is read and written
 * at that moment. Whatever hangs or crashes a real driver aborts the process here, with the reason.
 *
 * If a test lists no platform, there is one, with one discrete GPU.
 */
#ifndef FAKE_H
#define FAKE_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

#include <stdbool.h>
#include <stddef.h>

/* In both descriptors, zero means a plain default, and strings must last. */
typedef struct fake_platform {
    const char *name, *vendor, *version;
    cl_int device_list_error;
    const void *dispatch; /* its table for the loader; by default no entry is null */
} fake_platform;

typedef struct fake_device {
    const char *name, *vendor, *version, *driver_version, *extensions;
    cl_device_type type; /* a GPU by default */
    cl_uint compute_units, clock_mhz, address_bits, alignment_bits;
    cl_ulong memory_bytes, max_allocation_bytes; /* both are enforced */
    size_t max_group_size;
    cl_uchar id; /* the last byte of its UUID, and its PCI bus */
    bool big_endian, unavailable, unified_memory, images, svm, in_order_only;
    cl_int query_error;
    cl_uint nvidia_generation; /* with one, it has that compute capability and 48 KiB of local memory */
    cl_uint numa_nodes;        /* with any, it can be split: equally, by counts and into these */
} fake_device;

/* A device joins the platform that was added last. */
void fake_add_platform(fake_platform platform);
void fake_add_device(fake_device device);
void fake_list_no_platforms(void);

/* The default platform is one that the library has never heard of. It takes all its short cuts on one of this name. */
#define FAKE_KNOWN_PLATFORM "NVIDIA CUDA"

static inline void fake_add_known_device(fake_device device) {
    const fake_platform known = {FAKE_KNOWN_PLATFORM};
    fake_add_platform(known);
    fake_add_device(device);
}

enum { FAKE_MAX_ARGUMENTS = 32 };

/* One clEnqueueNDRangeKernel. */
typedef struct fake_launch {
    cl_uint rank;
    size_t offset[3], global[3], local[3]; /* local is zeros if none was given */
    void *arguments[FAKE_MAX_ARGUMENTS];   /* a buffer's memory, or a value's bytes */
} fake_launch;

/* The fake has no compiler: a program has those added kernels whose name is in its source. `parameters` is OpenCL C,
 * such as "global const float *x, float a", or a number of question marks for a driver that gives no argument
 * information. `body` may be NULL. A source with "#error" in it fails to build, and is its own log. */
void fake_add_kernel(const char *name, const char *parameters, void (*body)(const fake_launch *launch));

/* For a kernel's body: adds that many nanoseconds to the times of its event. */
void fake_take_time(double before_starting, double running);

/* The `nth` call from now, counting from 1, of the function `name` (or of any that can fail, if NULL) returns `code`.
 * With `from_then_on`, so do all later ones. An `nth` of 0 ends that. */
void fake_fail_call(const char *name, size_t nth, cl_int code, bool from_then_on);

/* The `nth` command issued from now is accepted but ends with `code`, as do those that follow it in the driver. */
void fake_fail_command(size_t nth, cl_int code);

/* The device runs that many more commands, markers included, and is then lost for good: those that it still holds end
 * with `code`, and so do new commands, flushes and attempts to make a queue on it. Other devices go on. */
void fake_lose_device(cl_device_id device, size_t after_commands, cl_int code);

/* How many failures fake_fail_call has caused. */
size_t fake_failure_count(void);

/* While paused, no command runs except in clFinish or a blocking transfer. */
void fake_pause(bool paused);

/* From now on, a command that is ready runs as it is issued, so one that fails has done so before the next comes. */
void fake_run_at_once(void);

/* From now on, asking about a command does not run it, and only a wait does. */
void fake_blind_polls(void);

/* With a seed other than 0, commands that are ready also run early, at random. */
void fake_shuffle(unsigned seed);

/* Sends a message to every live context's notification callback. */
void fake_notify(const char *message);

size_t fake_call_count(const char *name);
size_t fake_live_objects(void);
size_t fake_pinned_bytes(void);

#endif
