/* The methods of Queue that run an algorithm, by the file that defines them. */
#pragma once

#include "algorithms/job.h"

extern PyMethodDef mapping_queue_methods[], combining_queue_methods[], ordering_queue_methods[];
extern PyMethodDef binning_queue_methods[], math_queue_methods[];
