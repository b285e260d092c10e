#include "bench.h"
#include "segments_peers.h"

#include <boost/compute/algorithm/reduce_by_key.hpp>
#include <boost/compute/algorithm/unique_copy.hpp>

namespace compute = boost::compute;

namespace {

// An iterator only borrows its memory.
compute::buffer_iterator<cl_uint> at(void *memory, size_t index = 0) {
    return {compute::buffer(static_cast<cl_mem>(memory)), index};
}

} // namespace

void boost_reduce_by_keys(void *data) {
    const segment_data &self = *static_cast<segment_data *>(data);
    compute::command_queue queue(static_cast<cl_command_queue>(self.queue));
    compute::reduce_by_key(at(self.keys), at(self.keys, self.count), at(self.items), at(self.out_keys), at(self.out),
                           queue);
    queue.finish();
}

void boost_unique(void *data) {
    const segment_data &self = *static_cast<segment_data *>(data);
    compute::command_queue queue(static_cast<cl_command_queue>(self.queue));
    compute::unique_copy(at(self.keys), at(self.keys, self.count), at(self.out_keys), queue);
    queue.finish();
}
