/* Oclet: run OpenCL kernels from C and C++. This header gathers the core, in reading order. */
#ifndef OCLET_OCLET_H
#define OCLET_OCLET_H

#include <oclet/base.h>
#include <oclet/error.h>
#include <oclet/object.h>
#include <oclet/type.h>

#include <oclet/device.h>
#include <oclet/select.h>

#include <oclet/callback.h>
#include <oclet/context.h>
#include <oclet/event.h>
#include <oclet/queue.h>

#include <oclet/buffer.h>
#include <oclet/copy.h>
#include <oclet/host.h>
#include <oclet/host_block.h>
#include <oclet/map.h>
#include <oclet/memory.h>
#include <oclet/shape.h>

#include <oclet/image.h>
#include <oclet/sampler.h>

#include <oclet/kernel.h>
#include <oclet/launch.h>
#include <oclet/program.h>

#include <oclet/algo.h>

#include <oclet/across.h>
#include <oclet/task.h>
#include <oclet/team.h>

#endif
