/* oclet build */
#include "printable.h"
#include "source.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char help[] =
    "Usage: oclet build FILE [OPTION...]\n\n"
    "Builds FILE, which holds OpenCL C, SPIR-V or a saved program, and prints the compiler's messages and each\n"
    "kernel's signature and needs, and whether it is free to have its range split and regrouped.\n\n"
    "Options:\n"
    "  -o SAVED            save the program, for 'oclet run' or oclet_program_load\n"
    "  --no-source         leave the source out, so that it loads only on this kind of device and driver\n" SOURCE_HELP
    "\nExample:\n"
    "  oclet build saxpy.cl -o saxpy.oclet\n";

enum { OPTION_NO_SOURCE = SOURCE_OPTIONS_END };

typedef struct invocation {
    source source;
    const char *saved_path;
    oclet_save_desc saving;
} invocation;

static oclet_status take_word(void *data, int code, char *value) {
    invocation *self = data;
    if (code == OPERAND && self->source.path)
        return FAIL_USAGE("there can be only one FILE; let it include %s", value);
    if (code == OPERAND)
        self->source.path = value;
    else if (code == 'o')
        self->saved_path = value;
    else if (code == OPTION_NO_SOURCE)
        self->saving.without_source = true;
    else
        return source_take_option(&self->source, code, value);
    return OCLET_OK;
}

static void print_parameter(const oclet_parameter *parameter) {
    const char *declaration = parameter->declaration, *bounds = strstr(declaration, ")[");
    if (parameter->kind == OCLET_PARAMETER_UNKNOWN)
        putchar('?');
    else if (bounds)
        printf("%.*s%s%s", (int)(bounds - declaration), declaration, parameter->name, bounds);
    else
        printf("%s%s%s", declaration, strchr(declaration, '*') ? "" : " ", parameter->name);
}

// Each name once, at its first use.
static void print_meaning(const oclet_signature *signature, size_t index) {
    const oclet_parameter *parameter = &signature->parameters[index];
    const char *meaning = oclet_type_name(parameter->type);
    for (size_t i = 0; i < index; i++)
        if (strcmp(signature->parameters[i].type_name, parameter->type_name) == 0)
            return;
    if (parameter->element_bytes > 0 && parameter->array_length > 0 && !strchr(parameter->declaration, '['))
        printf("    type     %s is an array of %zu of %s\n", parameter->type_name, parameter->array_length, meaning);
    else if (parameter->element_bytes > 0 && parameter->type == OCLET_STRUCT)
        printf("    type     %s takes %zu bytes\n", parameter->type_name, parameter->element_bytes);
    else if (parameter->element_bytes > 0 && strcmp(parameter->type_name, meaning) != 0)
        printf("    type     %s is %s\n", parameter->type_name, parameter->is_enum ? "an enum" : meaning);
}

static void print_kernel(const oclet_signature *signature, const oclet_kernel_limits *limits) {
    printf("%s(", signature->name);
    for (size_t i = 0; i < signature->parameter_count; i++) {
        fputs(i > 0 ? ", " : "", stdout);
        print_parameter(&signature->parameters[i]);
    }
    puts(")");
    for (size_t i = 0; i < signature->parameter_count; i++)
        print_meaning(signature, i);
    const size_t *required = limits->required_group;
    if (required[0] > 0)
        printf("    groups   exactly %zu x %zu x %zu items\n", required[0], required[1], required[2]);
    else
        printf("    groups   up to %zu items, best in multiples of %zu\n", limits->max_group_size,
               limits->preferred_group_multiple);
    printf("    memory   %s local, %s private\n", BYTES_TEXT(limits->local_memory_bytes),
           BYTES_TEXT(limits->private_memory_bytes));
}

static void print_freedom(const oclet_kernel_freedom *freedom) {
    static const char *const levels[] = {
        [OCLET_NOT_FREE] = "not free: ",
        [OCLET_FREE_TO_REGROUP] = "free to be regrouped, but not split: ",
        [OCLET_FREE] = "free to be regrouped and split",
    };
    char *obstacle = printable(freedom->obstacle ? freedom->obstacle : "");
    printf("    range    %s%s\n", levels[freedom->level], obstacle);
    g_free(obstacle);
}

static void print_checks(const oclet_kernel *kernel) {
    const char *unchecked = oclet_kernel_unchecked(kernel);
    char *gap = printable(unchecked ? unchecked : "");
    printf("    checks   %s%s\n", unchecked ? "not complete: " : "complete", gap);
    g_free(gap);
}

static bool is_text_file(const char *path) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    char start[64];
    size_t length = fread(start, 1, sizeof start, file);
    fclose(file);
    return length > 0 && !memchr(start, '\0', length);
}

// The only input that may be replaced is a saved program.
static oclet_status save(const invocation *self) {
    oclet_program *program = self->source.program;
    if (!are_one_file(self->source.path, self->saved_path) ||
        !oclet_program_load(self->source.context, self->saved_path))
        TRY(source_check_is_no_input(&self->source, self->saved_path));
    // A program with headers that the compiler alone knows of can be saved only without its source.
    if (self->saving.without_source && is_text_file(self->saved_path))
        return FAIL_INVALID("-o would overwrite %s, which holds text and may be a header", self->saved_path);
    return oclet_program_save(program, self->saved_path, &self->saving);
}

static oclet_status run_invocation(invocation *self) {
    if (!self->source.path)
        return FAIL_USAGE("FILE is missing");
    if (self->saving.without_source && !self->saved_path)
        return FAIL_USAGE("--no-source needs -o");
    TRY(source_build(&self->source));
    bool listing = !self->saved_path || !are_one_file(self->saved_path, "/dev/stdout");
    for (size_t i = 0; listing && i < oclet_program_kernel_count(self->source.program); i++) {
        const oclet_kernel *kernel = oclet_program_kernel_at(self->source.program, i);
        if (!kernel)
            return oclet_last_error()->status;
        print_kernel(oclet_kernel_signature(kernel), oclet_kernel_get_limits(kernel, 0));
        print_freedom(oclet_kernel_get_freedom(kernel));
        if (self->source.checks)
            print_checks(kernel);
    }
    return self->saved_path ? save(self) : OCLET_OK;
}

static oclet_status build(int argc, char **argv) {
    static const struct option names[] = {
        {"no-source", no_argument, NULL, OPTION_NO_SOURCE}, SOURCE_NAMES, COMMON_NAMES};
    invocation self = {0};
    oclet_status status = read_command_line(argc, argv, COMMON_LETTERS SOURCE_LETTERS "o:", names, take_word, &self);
    return source_close(&self.source, status == OCLET_OK ? run_invocation(&self) : status);
}

const subcommand build_subcommand = {"build", "compile a program, describe its kernels and save it", help, build};
