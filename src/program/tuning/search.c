#include "program/tuning/search.h"

enum {
    LEAST_COMPARISONS = 3, // to win
    FAIR_COMPARISONS = 8,  // after which a likely loss is enough
    MOST_COMPARISONS = 64,
    MOST_AWAITED = 15,
    MOST_UNTIMED = 3,
    LAUNCHES_A_LOOK = 64, // of the briefest, that pay for a comparison
    NOISE_MEMORY = 16,
};

static const double SHARE = 0.075, SHARE_OF_SAVINGS = 0.5;
static const double GRACE = 1200 * MICROSECOND; // that any kernel may lose, until it has earned as much
static const double TIMING_COST = 10 * MICROSECOND;
static const double TOO_BRIEF = 10 * MICROSECOND; // for its groups to matter beside the cost of a launch
static const double LEAST_COMPILING = 10 * MILLISECOND, USUAL_COMPILING = 120 * MILLISECOND;

// These are relative differences, and numbers of standard errors.
static const double WORTHWHILE = 0.02, HOPELESS = 0.35, LEAST_NOISE = 0.01;
static const double SURE_OF_WIN = 3, SURE_OF_LOSS = 1.5, LIKELY_LOSS = 0.5;

static rival *find_rival(shape_search *self, group_shape is) {
    for (size_t i = 0; i < self->rival_count; i++)
        if (self->rivals[i].is == is)
            return &self->rivals[i];
    return NULL;
}

rival *search_add_rival(shape_search *self, group_shape is) {
    rival *found = find_rival(self, is);
    if (!found && self->rival_count < MAX_RIVALS)
        *(found = &self->rivals[self->rival_count++]) = (rival){is};
    return found;
}

/* Paying */

static double earnings_a_launch(const shape_search *self) {
    return self->shortest * (SHARE + SHARE_OF_SAVINGS * self->gain);
}

// The launches since the last that was timed are only taken to have been like it, until the next shows more.
static double earned_by_now(const shape_search *self, const search_costs *costs) {
    return costs->earned + (double)(self->launches - self->priced) * earnings_a_launch(self);
}

static double credit_of(const shape_search *self, const search_costs *costs) {
    return MAX(earned_by_now(self, costs), GRACE) - costs->spent;
}

static void note_times(shape_search *self, search_costs *costs, double shortest, double longest) {
    self->shortest = self->shortest > 0 ? MIN(self->shortest, shortest) : shortest;
    costs->earned = earned_by_now(self, costs);
    self->priced = self->launches;
    self->shortest = shortest;
    self->longest = longest;
}

bool search_spend(const shape_search *self, search_costs *costs, double nanoseconds) {
    bool is_affordable = credit_of(self, costs) >= nanoseconds;
    costs->spent += is_affordable ? nanoseconds : 0;
    return is_affordable;
}

// How many more launches must come first. Before any time is known, the host is ahead of the device, and a GPU's trials
// can still be reckoned in launches.
static double launches_until_affordable(shape_search *self, const search_costs *costs, const rival *chosen,
                                        double risk) {
    bool compiles = self->space.on_cpu && !chosen->was_used;
    risk += self->awaited_risk;
    if (self->shortest == 0)
        return self->space.on_cpu ? UINT32_MAX : risk / SHARE - (double)self->launches;
    double needed = risk * self->longest + COMPARED_LAUNCHES * TIMING_COST;
    if (compiles)
        needed += costs->compiling > LEAST_COMPILING ? costs->compiling : USUAL_COMPILING;
    return needed <= credit_of(self, costs)
               ? 0
               : (needed + costs->spent - earned_by_now(self, costs)) / earnings_a_launch(self);
}

/* Choosing */

static bool is_promising(const rival *which) {
    return which && (which->is_beaten   ? !which->is_slower
                     : which->count > 0 ? which->sum < 0
                                        : which->awaited >= LEAST_COMPARISONS);
}

// Each gets the comparisons that it needs to win, in turn. Those that are then still in doubt share the rest, the most
// hopeful first. `*is_open` tells whether any is left.
static rival *choose_rival(shape_search *self, double *risk, bool *is_open) {
    shape_proposal proposals[MAX_PROPOSALS];
    size_t count = group_shape_propose(&self->space, self->best, proposals);
    rival *hopeful = NULL;
    *is_open = false;
    for (const shape_proposal *each = proposals; each < proposals + count; each++) {
        bool is_wanted = each->follows == SHAPE_BY_RULE || is_promising(find_rival(self, each->follows));
        rival *candidate = is_wanted && each->is != self->best ? search_add_rival(self, each->is) : NULL;
        if (!candidate || candidate->is_beaten)
            continue;
        *is_open = true;
        bool is_short = candidate->count + candidate->awaited < LEAST_COMPARISONS;
        if (!is_short && (candidate->count == 0 || candidate->awaited >= LEAST_COMPARISONS ||
                          (hopeful && hopeful->sum / hopeful->count <= candidate->sum / candidate->count)))
            continue;
        hopeful = candidate;
        *risk = candidate->sum < 0 ? 0 : each->risk;
        if (is_short)
            break;
    }
    return hopeful;
}

static bool has_unpaid_compiling(const shape_search *self) {
    for (size_t i = 0; self->space.on_cpu && i < self->rival_count; i++)
        if (self->rivals[i].awaited > 0 && self->rivals[i].count == 0)
            return true;
    return false;
}

static rival *choose_affordable_rival(shape_search *self, const search_costs *costs, double *risk) {
    bool is_open, is_brief = self->shortest > 0 && self->longest < TOO_BRIEF;
    rival *chosen = is_brief ? NULL : choose_rival(self, risk, &is_open);
    if (!chosen || (!chosen->was_used && has_unpaid_compiling(self)))
        return NULL;
    double wait = launches_until_affordable(self, costs, chosen, *risk);
    if (wait > 0)
        self->next_look = MIN(self->next_look, self->launches + (uint64_t)MIN(wait, UINT32_MAX));
    return wait > 0 ? NULL : chosen;
}

// With no trial to make, it still looks at each doubling of the launches, as the work may have changed.
bool search_begin_comparison(shape_search *self, search_costs *costs, comparison *made) {
    *made = (comparison){self->best, 1 / (1 + self->gain), .is_first_use = self->next_observation == 0};
    self->next_look = self->awaited < MOST_AWAITED ? self->next_observation : UINT64_MAX;
    if (self->awaited == MOST_AWAITED)
        return false;
    made->rival = made->is_first_use ? NULL : choose_affordable_rival(self, costs, &made->risk);
    if (!made->rival && self->launches <= self->next_observation)
        return false;
    // Among many kinds of range, even the first look at each can cost too much.
    if (made->is_first_use && credit_of(self, costs) < GRACE / 2 && self->launches < LAUNCHES_A_LOOK)
        return false;
    costs->spent += COMPARED_LAUNCHES * TIMING_COST;
    if (made->rival) {
        self->random = self->random * 1664525 + 1013904223;
        made->rival_place = self->random >> 31 ? 0 : COMPARED_LAUNCHES - 1;
        made->is_first_use = !made->rival->was_used;
        made->rival->was_used = true;
        made->rival->awaited++;
        self->awaited_risk += made->risk;
    }
    self->awaited++;
    self->next_look = 0;
    self->next_observation = 2 * (self->launches + COMPARED_LAUNCHES);
    return true;
}

/* Judging */

// Like a logarithm for small differences, but never beyond 2, so that one stalled launch cannot outweigh the others.
static double difference_of(double ratio) {
    return 2 * (ratio - 1) / (ratio + 1);
}

static double ratio_of(const sample *first, const sample *second) {
    return first->run / (double)first->items / (second->run / (double)second->items);
}

static void note_noise(shape_search *self, const sample *first, const sample *second) {
    double difference = difference_of(ratio_of(first, second));
    self->noise_count = MIN(self->noise_count + 1, NOISE_MEMORY);
    self->noise += (difference * difference - self->noise) / self->noise_count;
}

// Whether `distance` is over that many standard errors of the rival's mean.
static bool is_beyond_doubt(const shape_search *self, const rival *judged, double distance, double errors) {
    double count = judged->count;
    double own = count > 1 ? (judged->squares - judged->sum * judged->sum / count) / (count - 1) : 0;
    double variance = MAX(MAX(own, self->noise), LEAST_NOISE * LEAST_NOISE);
    return distance > 0 && distance * distance * count > errors * errors * variance;
}

static void adopt(shape_search *self, const rival *winner, double mean) {
    double ratio = (2 + mean) / (2 - mean);
    self->best = winner->is;
    self->gain = (1 + self->gain) / ratio - 1;
    self->shortest *= ratio;
    self->longest *= ratio;
    self->has_news = true;
    for (rival *each = self->rivals; each < self->rivals + self->rival_count; each++) {
        each->count = 0;
        each->sum = each->squares = 0;
    }
}

static void judge(shape_search *self, rival *judged, double difference) {
    judged->count++;
    judged->sum += difference;
    judged->squares += difference * difference;
    double mean = judged->sum / judged->count, lead = -mean - WORTHWHILE;
    bool wins = judged->count >= LEAST_COMPARISONS && is_beyond_doubt(self, judged, lead, SURE_OF_WIN);
    bool loses = ((judged->count > 1 || mean > HOPELESS) && is_beyond_doubt(self, judged, -lead, SURE_OF_LOSS)) ||
                 (judged->count >= FAIR_COMPARISONS && is_beyond_doubt(self, judged, -lead, LIKELY_LOSS)) ||
                 judged->count == MOST_COMPARISONS;
    judged->is_beaten = wins || loses;
    judged->is_slower = is_beyond_doubt(self, judged, mean - WORTHWHILE, SURE_OF_LOSS);
    self->has_changed |= judged->is_beaten;
    if (wins)
        adopt(self, judged, mean);
}

static void note_compiling(shape_search *self, search_costs *costs, double delay) {
    if (!self->space.on_cpu || delay <= MAX(costs->compiling, LEAST_COMPILING))
        return;
    self->has_news |= costs->compiling == 0; // the next process will find that shape compiled, and learn nothing
    costs->compiling = delay;
}

static void learn(shape_search *self, search_costs *costs, const comparison *ended) {
    const sample *outer = &ended->samples[ended->rival_place], *middle = &ended->samples[1];
    const sample *like = &ended->samples[COMPARED_LAUNCHES - 1 - ended->rival_place];
    double to_present = 1 / (1 + self->gain) / ended->best_cost; // the best may have changed meanwhile
    note_times(self, costs, MIN(middle->run, like->run) * to_present, MAX(middle->run, like->run) * to_present);
    note_noise(self, like, middle);
    if (ended->is_first_use)
        note_compiling(self, costs, outer->total - middle->run);
    if (!ended->rival)
        return;

    bool may_have_compiled = ended->is_first_use && self->space.on_cpu;
    costs->spent += MAX((may_have_compiled ? outer->total : outer->run) - like->run, 0);
    double difference = difference_of(ratio_of(outer, like) / to_present);
    if (!ended->rival->is_beaten && !(may_have_compiled && difference > 0))
        judge(self, ended->rival, difference);
}

void search_end_comparison(shape_search *self, search_costs *costs, const comparison *ended) {
    self->awaited--;
    self->next_look = 0;
    if (ended->rival) {
        ended->rival->awaited--;
        self->awaited_risk -= ended->risk;
    }
    unsigned missing = 0;
    for (size_t i = 0; i < COMPARED_LAUNCHES; i++)
        missing += ended->samples[i].run == 0;
    if (missing == 0)
        learn(self, costs, ended);
    else if (ended->rival) // if its launch alone failed, its shape may have been the cause
        ended->rival->is_beaten |=
            (missing == 1 && ended->samples[ended->rival_place].run == 0) || ++ended->rival->untimed == MOST_UNTIMED;

    double risk;
    bool is_open;
    choose_rival(self, &risk, &is_open);
    self->is_settled = !is_open && self->awaited == 0;
    self->has_news |= self->is_settled;
}
