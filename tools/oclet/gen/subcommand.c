/* oclet gen: the tool's side. */
#include "subcommand.h"

#include "help.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static oclet_status gen(int argc, char **argv) {
    (void)argc;
    char tool[PATH_MAX], generator[PATH_MAX + sizeof "/oclet-gen"];
    if (!realpath("/proc/self/exe", tool))
        return fail_errno("follow", "/proc/self/exe");
    snprintf(generator, sizeof generator, "%s/oclet-gen", dirname(tool));
    argv[0] = generator;
    execv(generator, argv);
    return fail_errno("run", generator);
}

const subcommand gen_subcommand = {"gen", "write typed C functions for the kernels in a file", gen_help, gen};
