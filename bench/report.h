/* The parts of the output that main prints. The rows are bench_report's. */
#pragma once

void report_start(const char *benchmark);
void report_worst_ratios(void);
