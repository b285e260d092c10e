/* The compiler's options: the user's, and those that drivers add from the environment. */
#pragma once

#include "program/source/source.h"

/* Gives the source its options, and its folders from any -I. Each -include becomes a line of `forced_includes`.
 * `config` and `extra` may be NULL. */
oclet_status options_read(source *self, const oclet_build_config *config, const char *extra, text *forced_includes);

/* Appends the options, and those that drivers add to every build. */
void options_with_environment(const char *options, text *all);

/* Whether they choose C++ for OpenCL. */
bool options_name_cpp(const char *options);

/* Whether they may let the compiler reorder or approximate floating-point operations. */
bool options_relax_arithmetic(const char *options);

/* Appends the directives that do what -D and -U do, in those and in the drivers' own. False if drivers might read one
 * in ways that this cannot show. */
bool options_write_directives(const char *options, text *lines);

typedef struct option_word {
    const char *start;
    size_t length;
} option_word;

/* The first option by which the compiler might read a file or the time; its length is 0 if there is none. */
option_word options_find_doubtful(const char *options);

/* A hash of every environment variable that may change the code that a driver makes. */
digest options_environment_digest(void);
