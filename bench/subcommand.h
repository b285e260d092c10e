/* The tool, timed as a whole process. OCLET_TOOL may name another than the one that was built with the benchmarks. */
#pragma once

#include "bench.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define CHILD_WORDS(name, argument) WORDS("/proc/self/exe", "--child", name, argument)

/* Its path, or "" if there is none. */
const char *subcommand_tool(void);

/* Times and reports `oclet WORDS` beside a whole command line, or alone. False if there is no tool. */
bool subcommand_time(const char *title, const char *const *words, const char *const *peer);
