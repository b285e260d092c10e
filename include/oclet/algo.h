/* Parallel algorithms over buffers. This header gathers them.
 *
 * Each is a command like any other (queue.h): it works on any queue and from any thread, on views that start at any
 * element, and on any count. It waits only if it is asked for a result on the host. Where an output overlaps an input,
 * it is as if all were read before any was written.
 */
#ifndef OCLET_ALGO_H
#define OCLET_ALGO_H

#include <oclet/compact.h>
#include <oclet/expression.h>
#include <oclet/histogram.h>
#include <oclet/random.h>
#include <oclet/reduce.h>
#include <oclet/result.h>
#include <oclet/scatter.h>
#include <oclet/search.h>
#include <oclet/sort.h>
#include <oclet/top.h>

#endif
