/* Choosing a launch's groups by rule, before anything has been measured. Each function takes a plan of one part. */
#pragma once

#include "program/range.h"

/* How many groups a CPU runs in the time that a second launch takes. */
enum { GROUPS_A_LAUNCH = 512 };

/* Leaves the groups to the driver unless it would choose badly. A range that `is_passing` is one of many on a CPU, and
 * gets one of a few group sizes. */
void group_follow_rule(const range_setting *setting, bool is_passing, range_plan *plan);

/* As a driver would, but within the kernel's limit, and with room on the stack for what cannot be measured. */
void group_choose_dividing(const range_setting *setting, range_plan *plan);

/* Chooses groups unless there are some, and rounds the counts up to them. */
void group_round_up(const range_setting *setting, range_plan *plan);

/* Moves whatever is left over from whole groups to further parts. */
void group_cut_tails(const range_setting *setting, range_plan *plan);
