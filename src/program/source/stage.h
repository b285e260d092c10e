/* A source, set out for the driver's compiler.
 *
 * Only that compiler can judge conditions, guards and #pragma once, so headers are not pasted in. Each is written to
 * a private temporary folder, and every #include is rewritten to name its copy: the compiler searches nowhere, and
 * reads exactly what was hashed. A source that includes nothing needs no folder.
 *
 * If some include could not be followed, nothing is rewritten. The folder then holds the headers in memory, and a
 * link to each include folder, as drivers disagree on how to quote a path in an option. On Windows, where making a
 * link needs a privilege, the folders' own paths are used.
 *
 * The folder is named after the source, as drivers key their own caches by the text and the options.
 */
#pragma once

#include "base/os_file.h"
#include "program/source/alias.h"
#include "program/source/source.h"

/* The names within the folder. The name of a copy or a link is followed by its index. */
#define STAGE_COPY "/copy"
#define STAGE_LINK "/link"
#define STAGE_HEADERS "/headers/"

/* What a header that was found nowhere is given in front of its name, so that the compiler cannot find it either. */
#define STAGE_NOWHERE OS_NOWHERE

typedef struct stage_settings {
    bool for_debugger;
    bool quotable;           /* line N of `main` is to show line N of the user's sources, for a driver that quotes it */
    bool cache_sees_headers; /* the driver's own */
    alias_list aliases;
} stage_settings;

typedef struct stage {
    const source *source;
    stage_settings settings;
    text folder; /* empty if there is none */
    text main;   /* the roots, joined */
    text options;
    size_t *root_lines; /* the line of `main` before each root's first */
} stage;

/* `settings` may be NULL. Close it whatever the result. */
oclet_status stage_open(stage *self, const source *staged, const stage_settings *settings);
void stage_close(stage *self);

/* Appends a file's name as the string that #line takes. */
void stage_quote_name(const char *name, text *out);
