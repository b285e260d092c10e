#include "bench.h"
#include "reorder_peers.h"

#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/gather.hpp>
#include <boost/compute/algorithm/stable_sort.hpp>

namespace compute = boost::compute;

namespace {

struct problem {
    compute::command_queue queue;
    compute::buffer_iterator<cl_uint> items, out;
    ptrdiff_t count;
};

problem wrap(const void *data) {
    const reorder_data &given = *static_cast<const reorder_data *>(data);
    return {compute::command_queue(static_cast<cl_command_queue>(given.queue)),
            {compute::buffer(static_cast<cl_mem>(given.items)), 0},
            {compute::buffer(static_cast<cl_mem>(given.out)), 0},
            static_cast<ptrdiff_t>(given.count)};
}

} // namespace

void boost_sort_by_less(void *data) {
    BOOST_COMPUTE_FUNCTION(bool, coarsely_less, (cl_uint a, cl_uint b), { return a >> 4 < b >> 4; });
    problem self = wrap(data);
    compute::copy(self.items, self.items + self.count, self.out, self.queue);
    compute::stable_sort(self.out, self.out + self.count, coarsely_less, self.queue);
    self.queue.finish();
}

void boost_gather(void *data) {
    problem self = wrap(data);
    compute::gather(self.items, self.items + self.count, self.items, self.out, self.queue);
    self.queue.finish();
}
