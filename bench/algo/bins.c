/* Search, histogram and scatter beside CUB and Thrust on an NVIDIA card, and otherwise beside a loop on the host.
 * A title has the bins and then the items. It ends in "same" if all are in one bin, and in "half" if half are. */
#include "bins_peers.h"
#include "peers.h"

#include <stdlib.h>
#include <string.h>

typedef enum job { SEARCH, COUNT_BYTES, COUNT_WORDS, COUNT_FLOATS, WEIGH, SCATTER_SUM, SCATTER } job;
typedef enum skew { RANDOM, ALL_IN_ONE, HALF_IN_ONE } skew;

static const struct {
    const char *title, *peer, *function;
    oclet_type in, other_and_out;
} jobs[] = {
    {"search", "Thrust", "cuda_search", OCLET_UINT, OCLET_UINT},
    {"bytes in", "CUB", "cuda_count_bytes", OCLET_UCHAR, OCLET_UINT},
    {"words in", "CUB", "cuda_count_words", OCLET_UINT, OCLET_UINT},
    {"floats in", "CUB", "cuda_count_floats", OCLET_FLOAT, OCLET_UINT},
    {"weights in", "atomicAdd", "cuda_weigh", OCLET_UINT, OCLET_FLOAT},
    {"add to", "atomicAdd", "cuda_scatter_sum", OCLET_UINT, OCLET_UINT},
    {"scatter to", "Thrust", "cuda_scatter", OCLET_UINT, OCLET_UINT},
};

typedef struct problem {
    bins_data data; // first, for the CUDA peers
    job job;
} problem;

static size_t other_count(const problem *self) {
    return self->job == SEARCH ? self->data.bins : self->job >= WEIGH ? self->data.count : 0;
}

static size_t out_count(const problem *self) {
    return self->job == SEARCH ? self->data.count : self->data.bins;
}

static void run_oclet(void *data) {
    const problem *self = data;
    oclet_buffer *in = self->data.in, *other = self->data.other, *out = self->data.out;
    oclet_queue *queue = bench_queue();
    double high = self->job == COUNT_FLOATS ? (double)self->data.bins : 0;
    if (self->job == SEARCH)
        MUST(oclet_search(queue, &(oclet_search_desc){other, in, out}, NULL));
    else if (self->job <= WEIGH)
        MUST(oclet_histogram(queue, &(oclet_histogram_desc){in, out, .high = high, .weights = other}, NULL));
    else
        MUST(oclet_scatter(queue, &(oclet_scatter_desc){other, in, out, self->job == SCATTER_SUM}, NULL));
    MUST(oclet_queue_finish(queue));
}

// This gives the expected results too. Key n is n, so a search's are its items, and the host is no peer for that.
static void run_host(void *data) {
    const problem *self = data;
    const uint32_t *in = self->data.in, *other = self->data.other;
    uint32_t *out = self->data.out;
    size_t count = self->data.count;
    if (self->job == SEARCH)
        memcpy(out, in, count * sizeof *out);
    else if (self->job <= WEIGH)
        memset(out, 0, self->data.bins * sizeof *out);
    for (size_t i = 0; self->job == COUNT_BYTES && i < count; i++)
        out[((const uint8_t *)in)[i]]++;
    for (size_t i = 0; self->job == COUNT_WORDS && i < count; i++)
        out[in[i]]++;
    for (size_t i = 0; self->job == COUNT_FLOATS && i < count; i++)
        out[(uint32_t)((const float *)in)[i]]++;
    for (size_t i = 0; self->job == WEIGH && i < count; i++)
        ((float *)out)[in[i]] += ((const float *)other)[i];
    for (size_t i = 0; self->job == SCATTER_SUM && i < count; i++)
        out[in[i]] += other[i];
    for (size_t i = 0; self->job == SCATTER && i < count; i++)
        out[in[i]] = other[i];
}

// The number of bins is a power of two. Few weights are 1 and the rest 0, so that their sums are exact in any order.
static void make_items(const problem *self, skew how) {
    uint64_t state = 1;
    for (size_t i = 0; i < self->data.count; i++) {
        state = state * UINT64_C(6364136223846793005) + 1;
        bool is_crowded = how == ALL_IN_ONE || (how == HALF_IN_ONE && state >> 63);
        uint32_t bin = is_crowded ? 7 : (uint32_t)(state >> 36 & (self->data.bins - 1));
        if (self->job == COUNT_BYTES)
            ((uint8_t *)self->data.in)[i] = (uint8_t)bin;
        else if (self->job == COUNT_FLOATS)
            ((float *)self->data.in)[i] = (float)bin + 0.5f;
        else
            ((uint32_t *)self->data.in)[i] = bin;
    }
    for (size_t i = 0; i < other_count(self); i++) {
        if (self->job == WEIGH)
            ((float *)self->data.other)[i] = i % 8 == 0 ? 1 : 0;
        else // Thrust lets any of an index's items win, so they are equal
            ((uint32_t *)self->data.other)[i] = self->job == SCATTER ? ~((uint32_t *)self->data.in)[i] : (uint32_t)i;
    }
}

static oclet_buffer *upload(oclet_type type, size_t count, const void *data) {
    oclet_buffer *made =
        oclet_buffer_create(bench_context(), &(oclet_buffer_desc){.type = type, .count = count, .data = data});
    REQUIRE(made);
    return made;
}

static void *upload_to_cuda(const void *data, size_t bytes) {
    void *made = bench_cuda_allocate(MAX(bytes, 1));
    bench_cuda_copy(made, data, bytes);
    return made;
}

// `found` is zeros, with room for the results.
static void time_cuda(const problem *host, void *found, bench_contender *peer) {
    size_t out_bytes = out_count(host) * sizeof(uint32_t);
    bins_data cuda = {upload_to_cuda(host->data.in, host->data.count * oclet_type_size(jobs[host->job].in)),
                      upload_to_cuda(host->data.other, other_count(host) * sizeof(uint32_t)),
                      upload_to_cuda(found, out_bytes), host->data.count, host->data.bins};
    *peer = (bench_contender){jobs[host->job].peer, (void (*)(void *))bench_cuda_function(jobs[host->job].function),
                              .data = &cuda};
    peer->run(&cuda);
    bench_cuda_copy(found, cuda.out, out_bytes);
    REQUIRE(memcmp(found, host->data.out, out_bytes) == 0);
    bench_time(peer, 1, 0.02);
    peer->data = NULL;
    bench_cuda_free(cuda.in);
    bench_cuda_free(cuda.other);
    bench_cuda_free(cuda.out);
}

// `memory` has room for three arrays of the largest count.
static void compare(uint32_t *memory, job which, size_t count, size_t bins, skew how) {
    static const char *const skews[] = {"", " same", " half"};
    size_t room = MAX(count, bins);
    problem host = {{memory, memory + room, memory + 2 * room, count, bins}, which}, ours = host;
    size_t out_bytes = out_count(&host) * sizeof(uint32_t);
    void *found = calloc(1, out_bytes);
    REQUIRE(found);
    make_items(&host, how);
    memset(host.data.out, 0, out_bytes);
    run_host(&host);

    bench_contender contenders[] = {{"oclet", run_oclet, .data = &ours},
                                    {"a loop", run_host, .data = &host, .for_scale = true}};
    if (bench_has_cuda())
        time_cuda(&host, found, &contenders[1]);
    oclet_type type = jobs[which].other_and_out;
    ours.data.in = upload(jobs[which].in, count, host.data.in);
    ours.data.other = other_count(&host) > 0 ? upload(type, other_count(&host), host.data.other) : NULL;
    ours.data.out = upload(type, out_count(&host), NULL);
    run_oclet(&ours);
    MUST(oclet_read(bench_queue(), ours.data.out, 0, out_count(&host), found, NULL));
    REQUIRE(memcmp(found, host.data.out, out_bytes) == 0);
    bool has_peer = bench_has_cuda() || which != SEARCH;
    bench_time(contenders, bench_has_cuda() ? 1 : 1 + has_peer, 0.02);
    bench_report(bench_title("%s %zu, %zu%s ", jobs[which].title, bins, count, skews[how]), contenders, 1 + has_peer, 1,
                 0);
    oclet_release(ours.data.in);
    oclet_release(ours.data.other);
    oclet_release(ours.data.out);
    free(found);
}

BENCH(algo_bins) {
    enum { MANY = 1 << 20, FEW = 4096, BYTE = 256 };
    const size_t counts[] = {MIN(bench_large_count(), (size_t)1 << 26), 1 << 20, 1000}, large = counts[0];
    uint32_t *memory = malloc(3 * large * sizeof *memory);
    REQUIRE(memory);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        for (job which = SEARCH; which <= SCATTER; which++) {
            size_t many = counts[i] < MANY ? FEW : MANY;
            compare(memory, which, counts[i],
                    which == COUNT_BYTES               ? BYTE
                    : which == SEARCH || which > WEIGH ? many
                                                       : FEW,
                    RANDOM);
        }
    compare(memory, COUNT_BYTES, large, BYTE, ALL_IN_ONE);
    compare(memory, COUNT_WORDS, large, FEW, ALL_IN_ONE);
    compare(memory, COUNT_WORDS, large, FEW, HALF_IN_ONE);
    compare(memory, WEIGH, large, FEW, HALF_IN_ONE);
    compare(memory, SCATTER_SUM, large, MANY, HALF_IN_ONE);
    compare(memory, SCATTER, large, MANY, ALL_IN_ONE);
    compare(memory, COUNT_WORDS, large, MANY, RANDOM);
    free(memory);
}
