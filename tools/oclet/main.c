/* Picks the subcommand, and turns its status into a message and an exit status. */
#include "gen/subcommand.h"
#include "printable.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static const subcommand *const subcommands[] = {
    &devices_subcommand, &build_subcommand, &run_subcommand,
#ifdef HAS_GEN
    &gen_subcommand,
#endif
#ifdef HAS_FILTER
    &filter_subcommand,
#endif
    &bench_subcommand,   &cache_subcommand,
};

static const subcommand *find_subcommand(const char *name) {
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        if (strcmp(name, subcommands[i]->name) == 0)
            return subcommands[i];
    return NULL;
}

static void print_overview(void) {
    puts("Usage: oclet COMMAND [ARGUMENT...]\n"
         "       oclet --help | --version\n\n"
         "Runs OpenCL kernels. The commands, each of which takes --help:");
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        printf("  %-9s %s\n", subcommands[i]->name, subcommands[i]->summary);
    puts("\nExit status: 0 done, 1 failed, 2 wrong usage.\n\n"
         "Example:\n"
         "  oclet run saxpy.cl saxpy --global 1000 inout:y.npy:result.npy in:x.npy 2.5");
}

static oclet_status fail_left_out(const char *name, const char *libraries, const char *packages) {
    return FAIL(OCLET_ERROR_UNSUPPORTED, "this build has no '%s': install %s (Debian: %s), and build Oclet again", name,
                libraries, packages);
}

static oclet_status run_without_subcommand(const char *word) {
    if (!word)
        return FAIL_USAGE("a command is missing");
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        print_overview();
    else if (strcmp(word, "--version") == 0)
        printf("oclet %s\n", oclet_library_version());
    else if (strcmp(word, "gen") == 0)
        return fail_left_out(word, "libclang", "libclang-dev");
    else if (strcmp(word, "filter") == 0)
        return fail_left_out(word, "libpng and libjpeg-turbo", "libpng-dev libjpeg-dev");
    else
        return FAIL_USAGE("there is no %s %s", word[0] == '-' ? "option" : "command", word);
    return OCLET_OK;
}

int main(int argc, char **argv) {
    const char *word = argc > 1 ? argv[1] : NULL;
    const subcommand *chosen = word ? find_subcommand(word) : NULL;
    oclet_status status = chosen ? chosen->run(argc - 1, argv + 1) : run_without_subcommand(word);
    if (chosen && status == WANTS_HELP) {
        fputs(chosen->help, stdout);
        status = OCLET_OK;
    }
    if (status == OCLET_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status = fail_errno("write", "standard output");
    if (status == OCLET_OK)
        return EXIT_SUCCESS;

    print_message(LAST_MESSAGE);
    if (status != WRONG_USAGE)
        return EXIT_FAILURE;
    fprintf(stderr, "Try 'oclet %s%s--help'.\n", chosen ? chosen->name : "", chosen ? " " : "");
    return EXIT_USAGE;
}
