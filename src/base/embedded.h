/* Every .cl file under src/, built into the library. */
#pragma once

typedef struct embedded_file {
    const char *name; /* its path under src/, such as "algo/scan.cl" */
    const char *text;
} embedded_file;

/* Ends with a NULL name. */
extern const embedded_file embedded_files[];

/* The file's text, or NULL. */
const char *embedded_text(const char *name);
