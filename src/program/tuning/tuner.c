#include "program/tuning/tuner.h"

#include "program/cache/key.h"
#include "program/tuning/findings.h"
#include "program/tuning/steady.h"

#include <stdlib.h>

enum {
    FEWEST_ITEMS = 64,
    ROUND_WIDTH = 32,
    STORING_INTERVAL = 15, // launches between attempts to afford it
    USUAL_STORING = 400 * MICROSECOND,
};

typedef struct timed_launch {
    stopwatch watch;
    struct running_comparison *comparison;
    bool has_one_tail;
} timed_launch;

typedef struct running_comparison {
    struct tuner *tuner;
    shape_search *search;
    comparison comparison;
    timed_launch launches[COMPARED_LAUNCHES];
    unsigned issued, ended;
} running_comparison;

typedef struct tuner {
    oclet_kernel *kernel;
    size_t device_index;
    os_mutex mutex; // for the rest; it may be taken under the schedule's
    range_history history;
    bool is_loaded, is_storing;
    digest key; // zero if nothing is stored
    findings found;
    deferred storing;
    shape_search *repeated; // by the memo, or NULL
    unsigned repeats;       // that the memo was given
} tuner;

static const cache_store *store_of(const tuner *self) {
    return &kernel_program(self->kernel)->cache;
}

/* The cache */

static void load(tuner *self) {
    self->is_loaded = true;
    if (cache_store_is_usable(store_of(self)))
        self->key = cache_key_of_tuning(self->kernel, self->device_index);
    char *bytes;
    size_t size;
    if (!digest_is_zero(self->key) && cache_store_read(store_of(self), self->key, &bytes, &size) == 0) {
        findings_read(&self->found, (oclet_bytes){bytes, size});
        free(bytes);
    }
}

static void store(tuner *self) {
    text bytes = {0};
    int64_t start = os_now();
    lock_acquire(&self->mutex);
    findings_write(&self->found, &bytes);
    for (size_t i = 0; i < self->found.kind_count; i++)
        self->found.kinds[i]->search.has_news = self->found.kinds[i]->search.has_changed = false;
    lock_release(&self->mutex);
    if (!bytes.failed)
        cache_store_write_small(store_of(self), self->key, bytes.data, bytes.length);
    text_free(&bytes);
    lock_acquire(&self->mutex);
    self->found.costs.storing = (double)(os_now() - start);
    self->is_storing = false;
    lock_release(&self->mutex);
}

static void store_unlocked(deferred *work) {
    tuner *self = CONTAINER_OF(work, tuner, storing);
    store(self);
    object_unref(self->kernel);
}

// Many programs end without closing anything, so news is stored as soon as that can be afforded.
static void store_news(tuner *self, shape_search *search) {
    if (self->is_storing || digest_is_zero(self->key) ||
        !search_spend(search, &self->found.costs, MAX(self->found.costs.storing, USUAL_STORING)))
        return;
    self->is_storing = true;
    object_ref(self->kernel);
    run_unlocked(&self->storing, store_unlocked);
}

/* Comparisons */

static void count_repeats(tuner *self) {
    unsigned left = atomic_exchange(&self->kernel->memos[self->device_index].repeats, 0);
    if (self->repeated)
        self->repeated->launches += self->repeats - MIN(left, self->repeats);
    self->repeated = NULL;
}

// The pause before a tail is mostly the timing's own doing. With more tails than one, some of it is their work.
static void take_sample(stopwatch *watch, const oclet_event_times *times, uint64_t between) {
    timed_launch *launch = CONTAINER_OF(watch, timed_launch, watch);
    running_comparison *running = launch->comparison;
    tuner *self = running->tuner;
    sample *taken = &running->comparison.samples[launch - running->launches];
    lock_acquire(&self->mutex);
    if (times && times->ended > times->started) {
        uint64_t span = times->ended - times->started;
        taken->run = (double)(span - (launch->has_one_tail ? MIN(between, span) : 0));
        taken->total = (double)(times->ended - MIN(times->submitted, times->started));
    }
    if (++running->ended == COMPARED_LAUNCHES) {
        count_repeats(self);
        search_end_comparison(running->search, &self->found.costs, &running->comparison);
        if (running->search->has_news)
            store_news(self, running->search);
        free(running);
    }
    lock_release(&self->mutex);
}

static running_comparison *begin_comparison(tuner *self, shape_search *search) {
    running_comparison *made = calloc(1, sizeof *made);
    if (made && search_begin_comparison(search, &self->found.costs, &made->comparison)) {
        made->tuner = self;
        made->search = search;
        return made;
    }
    free(made);
    return NULL;
}

// Gives the shape that the comparison wants for its next launch.
static group_shape join_comparison(running_comparison **unfinished, size_t items, stopwatch **watch) {
    running_comparison *running = *unfinished;
    unsigned place = running->issued++;
    running->launches[place] = (timed_launch){{take_sample}, running};
    running->comparison.samples[place].items = items;
    *watch = &running->launches[place].watch;
    if (running->issued == COMPARED_LAUNCHES)
        *unfinished = NULL;
    const rival *tried = place == running->comparison.rival_place ? running->comparison.rival : NULL;
    return tried ? tried->is : running->comparison.best;
}

/* Choosing */

// Ranges are of one kind if their counts are within the same powers of two, and both widths are round or neither is.
static uint32_t kind_of(const range_part *whole) {
    uint32_t kind = whole->global[0] % ROUND_WIDTH == 0;
    for (unsigned d = 0; d < 3; d++)
        kind = kind << 6 | (uint32_t)__builtin_clzll(whole->global[d]);
    return kind;
}

typedef struct decision {
    group_shape shape;
    oclet_group_grounds grounds;
    stopwatch *watch;
    shape_search *search; // or NULL
    uint64_t repeats;     // how many more launches are sure to get the same
} decision;

static decision consult(tuner *self, const range_setting *setting, const range_plan *plan, bool can_time) {
    if (!self->is_loaded)
        load(self);
    kind_search *kind = findings_find(&self->found, kind_of(&plan->parts[0]));
    if (!kind)
        return (decision){SHAPE_BY_RULE, OCLET_GROUP_BY_RULE};
    shape_search *search = &kind->search;
    if (!kind->has_space)
        search->space = shape_space_of(setting, plan);
    kind->has_space = true;

    decision made = {search->best, search->is_settled ? OCLET_GROUP_SETTLED : OCLET_GROUP_BEST_SO_FAR,
                     .search = search};
    bool is_due = search_count_launch(search);
    if (search->has_news)
        store_news(self, search);
    if (can_time && is_due && !kind->unfinished)
        kind->unfinished = begin_comparison(self, search);
    if (can_time && kind->unfinished)
        made.shape = join_comparison(&kind->unfinished, plan->items, &made.watch);
    if (made.shape != search->best)
        made.grounds = OCLET_GROUP_ON_TRIAL;
    if (!made.watch && !kind->unfinished)
        made.repeats = MIN(search_quiet_launches(search),
                           search->has_news && !digest_is_zero(self->key) ? STORING_INTERVAL : UINT64_MAX);
    return made;
}

// NULL if memory ran out.
static tuner *tuner_for(oclet_kernel *kernel, size_t device_index) {
    tuner *known = atomic_load_explicit(&kernel->memos[device_index].tuner, memory_order_acquire);
    tuner *made = known ? NULL : calloc(1, sizeof *made);
    if (!made)
        return known;
    made->kernel = kernel;
    made->device_index = device_index;
    os_mutex_init(&made->mutex);
    if (atomic_compare_exchange_strong(&kernel->memos[device_index].tuner, &known, made))
        return made;
    tuner_destroy(made);
    return known;
}

// A CPU's compiler gives some items vector instructions and some scalar ones, by their places in the group. If the two
// could round differently, a change of shape between launches would show in the results.
static bool rounds_alike_in_any_group(const oclet_kernel *kernel, const oclet_device *device) {
    return device->info.type != OCLET_DEVICE_CPU || kernel->arithmetic == ARITHMETIC_EXACT ||
           (kernel->arithmetic == ARITHMETIC_APPROXIMATE && device->quirks.functions_round_alike);
}

// Says whether the range is still passing.
static bool lay_out(tuner *self, group_shape wanted, const range_setting *setting, range_plan *plan) {
    const range_part whole = plan->parts[0];
    bool on_cpu = setting->device->type == OCLET_DEVICE_CPU;
    known_range *known = on_cpu ? history_find(&self->history, whole.global) : NULL;
    for (bool is_passing = known && !known->is_steady;; is_passing = false) {
        if (!group_shape_apply(wanted, setting, is_passing, plan))
            group_follow_rule(setting, is_passing, plan);
        if (!is_passing || !history_promote(known, plan))
            return is_passing;
        plan->parts[0] = whole;
        plan->part_count = 1;
    }
}

static decision decide(tuner *self, const oclet_queue *queue, const range_setting *setting, range_plan *plan) {
    bool is_rounded_up = plan->parts[0].local[0] > 0;
    decision made = {SHAPE_BY_RULE, OCLET_GROUP_BY_RULE, .repeats = UINT64_MAX};
    count_repeats(self);
    if (context_of(queue)->tunes && plan->items >= FEWEST_ITEMS &&
        rounds_alike_in_any_group(self->kernel, queue->info.device))
        made = consult(self, setting, plan, queue->can_be_timed);
    bool is_passing = lay_out(self, made.shape, setting, plan);
    if (made.watch)
        CONTAINER_OF(made.watch, timed_launch, watch)->has_one_tail = plan->part_count == 2;
    if (made.repeats > 0 && plan->part_count == 1 && !is_rounded_up && !is_passing) {
        self->repeated = made.search;
        self->repeats = (unsigned)MIN(made.repeats, MEMO_FOR_GOOD);
        memo_write(&self->kernel->memos[self->device_index], &plan->parts[0], made.grounds, self->repeats);
    }
    return made;
}

oclet_group_grounds tuner_plan(oclet_kernel *kernel, const oclet_queue *queue, range_plan *plan, stopwatch **watch) {
    const range_setting setting = range_setting_of(kernel, queue->info.device_index);
    tuner *self = setting.freedom > OCLET_NOT_FREE ? tuner_for(kernel, queue->info.device_index) : NULL;
    if (!self) {
        group_follow_rule(&setting, false, plan);
        return OCLET_GROUP_BY_RULE;
    }
    lock_acquire(&self->mutex);
    decision made = decide(self, queue, &setting, plan);
    lock_release(&self->mutex);
    *watch = made.watch;
    return made.grounds;
}

void tuner_destroy(tuner *self) {
    if (!self)
        return;
    bool has_changed = false;
    for (size_t i = 0; i < self->found.kind_count; i++) {
        kind_search *each = self->found.kinds[i];
        has_changed |= each->search.has_changed || each->search.has_news;
        free(each->unfinished);
    }
    if (has_changed && !digest_is_zero(self->key))
        store(self);
    findings_free(&self->found);
    os_mutex_destroy(&self->mutex);
    free(self);
}
