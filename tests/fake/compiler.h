/* How tests steer and watch the fake driver's compiler.
 *
 * Its binaries name the driver's version and are checksummed: being given one that is damaged, or another driver's,
 * aborts the process. A source with "#error on NAME" fails only on the device of that name.
 */
#ifndef FAKE_COMPILER_H
#define FAKE_COMPILER_H

#include "fake.h"

/* While held, clBuildProgram does not return. */
void fake_hold_builds(bool held);

/* Runs at the start of each build from source, when the library has read every file. NULL stops that. */
void fake_before_build(void (*hook)(const char *source));

/* From now on, a build replaces its source with the text that `compiler` allocates, which is also its binary. */
void fake_translate_with(char *(*compiler)(const char *source));

/* The text of the latest build, from a source or from a binary. */
const char *fake_last_built(void);

/* The log of every later build, in place of the usual one. It must last. */
void fake_set_log(const char *log);

/* What the latest clBuildProgram was given. */
const char *fake_last_options(void);

#endif
