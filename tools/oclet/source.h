/* The options that name a program and a device, and the building of it. */
#pragma once

#include "tool.h"

/* For read_command_line. A subcommand numbers its own long options from SOURCE_OPTIONS_END. */
enum { OPTION_DEVICE = 256, OPTION_OPTIONS, OPTION_CHECK, SOURCE_OPTIONS_END };
#define SOURCE_LETTERS "D:I:"
/* clang-format off */
#define DEVICE_NAME {"device", required_argument, NULL, OPTION_DEVICE}
#define SOURCE_NAMES DEVICE_NAME, {"options", required_argument, NULL, OPTION_OPTIONS}, \
    {"check", no_argument, NULL, OPTION_CHECK}
#define DEVICE_HELP "  --device SELECTOR   such as gpu, nvidia or 1; see 'oclet devices --help'\n"
#define SOURCE_HELP \
    "  -D NAME[=VALUE]     define a macro\n" \
    "  -I DIR              look for included files in DIR\n" \
    "  --options STRING    more options for the OpenCL compiler\n" \
    "  --check             check kernels for accesses out of bounds\n" DEVICE_HELP
/* clang-format on */

/* Starts as {0}. The subcommand sets `path`. */
typedef struct source {
    const char *path;
    const char *selector;
    bool needs_images, checks;
    char *options;
    oclet_define *defines;
    const char **folders;
    size_t options_length, define_count, folder_count;

    oclet_context *context;
    oclet_program *program;
} source;

/* Keeps `value`, and may change it. */
oclet_status source_take_option(source *self, int code, char *value);

/* What the options ask for. The result points to `config`. */
oclet_program_desc source_describe(const source *self, oclet_build_config *config);

/* Opens the context, builds the program and prints the compiler's warnings. A program that did not compile is kept,
 * for its sources and its log. */
oclet_status source_build(source *self);

/* Refuses an output at `path` if the program that has been built came from that file. */
oclet_status source_check_is_no_input(const source *self, const char *path);

/* Ends the context and all that was made from it. Returns `status`, or, if that is OCLET_OK, the closing's. */
oclet_status source_close(source *self, oclet_status status);
