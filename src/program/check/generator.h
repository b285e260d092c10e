/* Has oclet-gen put checks into a program's source. It is a program of its own, so that the library needs no Clang. */
#pragma once

#include "program/program.h"

/* Gives the bytes of a rewriting (rewriting.h), from the cache if they are there; or else says in `obstacle` why there
 * can be none. */
oclet_status generator_rewrite(const oclet_program *program, text *bytes, text *obstacle);
