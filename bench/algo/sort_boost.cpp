#include "algo/sort_peers.h"

#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/sort_by_key.hpp>

namespace compute = boost::compute;

void boost_sort(cl_command_queue queue, cl_mem keys, cl_mem values, size_t count) {
    compute::command_queue wrapped(queue);
    compute::buffer key_buffer(keys), value_buffer(values);
    auto first = compute::make_buffer_iterator<cl_uint>(key_buffer, 0);
    auto last = compute::make_buffer_iterator<cl_uint>(key_buffer, count);
    if (values)
        compute::sort_by_key(first, last, compute::make_buffer_iterator<cl_uint>(value_buffer, 0), wrapped);
    else
        compute::sort(first, last, wrapped);
    wrapped.finish();
}
