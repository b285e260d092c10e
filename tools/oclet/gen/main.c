/* oclet-gen, which `oclet gen` starts. It needs only the core and libclang, so a project that embeds Oclet can build
 * it. */
#include "check/rewrite.h"
#include "dtype.h"
#include "files.h"
#include "header.h"
#include "help.h"
#include "names.h"
#include "read.h"

#include "base/error.h"
#include "base/util.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };
enum { OPERAND = 1, OPTION_OPTIONS = 256, OPTION_PREFIX, OPTION_DEPFILE, OPTION_SKIP_BODIES, OPTION_DTYPE };

typedef struct invocation {
    const char *path, *output, *depfile, *prefix, *options;
    ARRAY(oclet_define) defines;
    ARRAY(const char *) folders;
    const char *dtype_of; // the type that `oclet run` asks about, in place of a header
    bool skips_bodies, wants_help;
} invocation;

static oclet_status take_define(invocation *self, const char *value) {
    size_t length = strcspn(value, "=");
    if (length == 0)
        return FAIL_INVALID("-D takes NAME or NAME=VALUE, not \"%s\"", value);
    APPEND(self->defines,
           (oclet_define){keep_print("%.*s", (int)length, value), value[length] ? value + length + 1 : NULL});
    return OCLET_OK;
}

static oclet_status take_word(invocation *self, int code, const char *value) {
    switch (code) {
    case 'D':
        return take_define(self, value);
    case 'I':
        APPEND(self->folders, value);
        break;
    case 'o':
        self->output = strcmp(value, "-") == 0 ? "/dev/stdout" : value;
        break;
    case 'h':
        self->wants_help = true;
        break;
    case OPTION_OPTIONS:
        self->options = keep_print("%s %s", self->options, value);
        break;
    case OPTION_PREFIX:
        self->prefix = value;
        break;
    case OPTION_DEPFILE:
        self->depfile = value;
        break;
    case OPTION_SKIP_BODIES:
        self->skips_bodies = true;
        break;
    case OPTION_DTYPE:
        self->dtype_of = value;
        break;
    default:
        if (self->path)
            return FAIL_INVALID("gen takes one file, but was given %s and %s", self->path, value);
        self->path = value;
    }
    return OCLET_OK;
}

static oclet_status read_command_line(invocation *self, int argc, char **argv) {
    static const struct option names[] = {
        {"options", required_argument, NULL, OPTION_OPTIONS},
        {"prefix", required_argument, NULL, OPTION_PREFIX},
        {"depfile", required_argument, NULL, OPTION_DEPFILE},
        {"skip-bodies", no_argument, NULL, OPTION_SKIP_BODIES},
        {"dtype", required_argument, NULL, OPTION_DTYPE},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    for (int at = optind, code; (code = getopt_long(argc, argv, "-:hD:I:o:", names, NULL)) != -1; at = optind) {
        if (code == '?')
            return FAIL_INVALID("there is no option %s", argv[at]);
        if (code == ':')
            return FAIL_INVALID("%s needs a value", argv[at]);
        TRY(take_word(self, code, optarg));
    }
    while (optind < argc)
        TRY(take_word(self, OPERAND, argv[optind++]));
    if (self->wants_help || (self->path && self->dtype_of))
        return OCLET_OK;
    if (!self->path || !self->output)
        return FAIL_INVALID("%s is missing", self->path ? "-o FILE.h" : "FILE.cl");
    return names_choose_prefix(self->prefix, self->path, &self->prefix);
}

static oclet_status generate(const invocation *self, syntax *tree) {
    const oclet_program_desc desc = {
        .path = self->path,
        .include_folders = self->folders.items,
        .include_folder_count = self->folders.count,
        .config = &(oclet_build_config){self->defines.items, self->defines.count},
        .options = self->options,
    };
    bundle *files = keep_memory(1, sizeof *files);
    const char *contents;
    TRY(read_program(&desc, self->skips_bodies, files, tree));
    if (self->dtype_of) { // an error elsewhere in the source, as in a vendor's dialect, does not matter
        TRY(dtype_write(files, self->dtype_of, &contents));
        return files_write(files, contents, "/dev/stdout", NULL);
    }
    TRY(syntax_report_errors(tree));
    TRY(header_write(tree, self->prefix, &contents));
    return files_write(files, contents, self->output, self->depfile);
}

int main(int argc, char **argv) {
    if (argc == 4 && strcmp(argv[1], "--add-checks") == 0) // the library asks this, and not users
        return rewrite_file(argv[2], argv[3]) == OCLET_OK ? EXIT_SUCCESS : EXIT_FAILURE;
    invocation self = {.options = ""};
    if (read_command_line(&self, argc, argv) != OCLET_OK) {
        fprintf(stderr, "oclet: %s\nTry 'oclet gen --help'.\n", oclet_last_error()->message);
        return EXIT_USAGE;
    }
    if (self.wants_help)
        return fputs(gen_help, stdout) < 0 || fflush(stdout) != 0 ? EXIT_FAILURE : EXIT_SUCCESS;
    unsetenv("OCLET_HIDE_EXTENSIONS"); // it is for the run of a program, and must not get into a header
    syntax tree = {0};
    oclet_status status = generate(&self, &tree);
    syntax_close(&tree);
    if (status != OCLET_OK)
        fprintf(stderr, "oclet: %s\n", oclet_last_error()->message);
    return status == OCLET_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
