/* oclet run */
#include "argument.h"
#include "launch.h"
#include "source.h"

#include <math.h>
#include <stdlib.h>

static const char help[] =
    "Usage: oclet run FILE.cl KERNEL --global X[,Y[,Z]] [OPTION...] [--] ARG...\n\n"
    "Builds FILE.cl, or loads a program that 'oclet build -o' saved, and runs KERNEL, with one ARG for each\n"
    "of its parameters:\n"
    "  2.5  -7  0xff  inf  1,2,3,4  a number or vector, of the parameter's type\n"
    "  in:A.npy                     a buffer read from a NumPy file; or the one item of a struct passed by value\n"
    "  out:B.npy:COUNT              a zeroed buffer of COUNT elements, saved afterwards\n"
    "  inout:A.npy:B.npy            a buffer read from the first file and saved to the second\n"
    "  local:COUNT                  local memory, in elements\n"
    "  null                         a null pointer\n\n"
    "Options:\n"
    "  --global X[,Y[,Z]]  how many work-items run\n"
    "  --local X[,Y[,Z]]   the size of a work-group\n"
    "  --offset X[,Y[,Z]]  the first global id\n" SOURCE_HELP
    "  --repeat N          launch N times on the same buffers, print the times and the groups, and save the last "
    "result\n\n"
    "Example:\n"
    "  oclet run saxpy.cl saxpy --global 1000 inout:y.npy:result.npy in:x.npy 2.5\n";

enum { OPTION_GLOBAL = SOURCE_OPTIONS_END, OPTION_LOCAL, OPTION_OFFSET, OPTION_REPEAT };

typedef struct invocation {
    source source;
    const char *kernel_name;
    oclet_launch_desc range;
    oclet_group_choice choice; // of the latest launch
    unsigned local_rank, offset_rank;
    size_t repeat; // 0 for one launch that is not timed
    argument *arguments;
    oclet_arg *args;
    size_t count;
    record_library records;
} invocation;

static oclet_status take_sizes(const char *option, const char *value, size_t sizes[3], unsigned *rank) {
    *rank = (unsigned)number_read_counts(value, sizes, 3);
    return *rank ? OCLET_OK : FAIL_USAGE("%s takes one to three counts, such as 640,480, not \"%s\"", option, value);
}

static oclet_status take_operand(invocation *self, const char *value) {
    if (!self->source.path)
        self->source.path = value;
    else if (!self->kernel_name)
        self->kernel_name = value;
    else
        return argument_parse(&self->arguments[self->count++], value);
    return OCLET_OK;
}

static oclet_status take_word(void *data, int code, char *value) {
    invocation *self = data;
    switch (code) {
    case OPERAND:
        return take_operand(self, value);
    case OPTION_GLOBAL:
        return take_sizes("--global", value, self->range.global, &self->range.rank);
    case OPTION_LOCAL:
        return take_sizes("--local", value, self->range.local, &self->local_rank);
    case OPTION_OFFSET:
        return take_sizes("--offset", value, self->range.offset, &self->offset_rank);
    case OPTION_REPEAT:
        if (!number_read_counts(value, &self->repeat, 1) || self->repeat == 0)
            return FAIL_USAGE("--repeat takes a count of 1 or more, not \"%s\"", value);
        return OCLET_OK;
    default:
        return source_take_option(&self->source, code, value);
    }
}

static oclet_status read_invocation(invocation *self, int argc, char **argv) {
    static const struct option names[] = {
        {"global", required_argument, NULL, OPTION_GLOBAL},
        {"local", required_argument, NULL, OPTION_LOCAL},
        {"offset", required_argument, NULL, OPTION_OFFSET},
        {"repeat", required_argument, NULL, OPTION_REPEAT},
        SOURCE_NAMES,
        COMMON_NAMES,
    };
    self->arguments = allocate((size_t)argc, sizeof *self->arguments);
    self->args = allocate((size_t)argc, sizeof *self->args);
    if (!self->arguments || !self->args)
        return OCLET_ERROR_OUT_OF_MEMORY;
    TRY(read_command_line(argc, argv, COMMON_LETTERS SOURCE_LETTERS, names, take_word, self));

    unsigned rank = self->range.rank;
    if (!self->kernel_name)
        return FAIL_USAGE(self->source.path ? "the kernel's name is missing" : "FILE.cl and KERNEL are missing");
    if (rank == 0)
        return FAIL_USAGE("--global is missing");
    if ((self->local_rank && self->local_rank != rank) || (self->offset_rank && self->offset_rank != rank))
        return FAIL_USAGE("--local and --offset need as many counts as --global, which has %u", rank);
    for (unsigned i = 0; i < self->local_rank; i++)
        if (self->range.local[i] == 0)
            return FAIL_USAGE("--local cannot be 0; leave it out to have a size chosen");
    return OCLET_OK;
}

static oclet_status check_count(const oclet_signature *signature, size_t given) {
    size_t count = signature->parameter_count;
    if (given == count)
        return OCLET_OK;
    oclet_set_error(OCLET_ERROR_INVALID, CL_SUCCESS, "%s takes %zu argument%s, but was given %zu", signature->name,
                    count, plural(count), given);
    for (size_t i = 0; i < count && signature->parameters[i].kind != OCLET_PARAMETER_UNKNOWN; i++)
        oclet_set_error(OCLET_ERROR_INVALID, CL_SUCCESS, "%s\n  %zu. %s: %s", LAST_MESSAGE, i + 1,
                        signature->parameters[i].name, signature->parameters[i].declaration);
    return OCLET_ERROR_INVALID;
}

static void print_counts(const size_t counts[3], unsigned rank) {
    for (unsigned d = 0; d < rank; d++)
        fprintf(stderr, "%s%zu", d > 0 ? " x " : "", counts[d]);
}

static void print_groups(const oclet_launch_desc *range) {
    static const char *const grounds[] = {
        [OCLET_GROUP_GIVEN] = "as given",
        [OCLET_GROUP_BY_RULE] = "not tuned",
        [OCLET_GROUP_BEST_SO_FAR] = "the best so far",
        [OCLET_GROUP_ON_TRIAL] = "on trial",
        [OCLET_GROUP_SETTLED] = "the best found",
    };
    const oclet_group_choice *choice = range->choice;
    fputs("  range ", stderr);
    print_counts(range->global, range->rank);
    fputs(choice->local[0] ? ", group " : ", group left to the driver", stderr);
    print_counts(choice->local, choice->local[0] ? range->rank : 0);
    fprintf(stderr, "%s (%s)\n", choice->tail_count > 0 ? " and a tail" : "", grounds[choice->grounds]);
}

// The first launch stands apart, as drivers compile and move memory in it.
static oclet_status launch_all(const invocation *self, oclet_queue *queue, oclet_kernel *kernel) {
    const timed_launch launch = {
        kernel, self->range, self->args, self->count,
        "check that every buffer is large enough for --global and for the sizes that the kernel is given, or "
        "have --check find the line"};
    double first, each, total = 0, least = INFINITY, most = 0;
    TRY(launch_and_wait(&launch, queue, &first));
    for (size_t i = 1; i < self->repeat; i++) {
        TRY(launch_and_wait(&launch, queue, &each));
        total += each;
        least = fmin(least, each);
        most = fmax(most, each);
    }
    if (self->repeat == 0)
        return OCLET_OK;
    fprintf(stderr, "%s: %zu launch%s on %s: first %.3f ms", self->kernel_name, self->repeat,
            self->repeat > 1 ? "es" : "", oclet_device_get_info(oclet_queue_get_info(queue)->device)->name, first);
    if (self->repeat > 1)
        fprintf(stderr, ", then min %.3f, mean %.3f, max %.3f ms", least, total / (double)(self->repeat - 1), most);
    fputc('\n', stderr);
    print_groups(&self->range);
    return OCLET_OK;
}

// No output gets its name until all are written.
static oclet_status save_outputs(invocation *self, oclet_queue *queue) {
    for (size_t i = 0; i < self->count; i++)
        if (self->arguments[i].output_path)
            TRY(argument_save(&self->arguments[i], queue));
    for (size_t i = 0; i < self->count; i++)
        if (self->arguments[i].output_path)
            TRY(output_commit(&self->arguments[i].output));
    return OCLET_OK;
}

static oclet_status run_invocation(invocation *self) {
    for (size_t i = 0; i < self->count; i++)
        if (self->arguments[i].output_path)
            TRY(output_prepare(&self->arguments[i].output, self->arguments[i].output_path));
    TRY(source_build(&self->source));
    for (size_t i = 0; i < self->count; i++)
        if (self->arguments[i].output_path)
            TRY(source_check_is_no_input(&self->source, self->arguments[i].output_path));
    oclet_context *context = self->source.context;
    if (oclet_context_get_info(context)->byte_order != oclet_host_byte_order())
        return FAIL(OCLET_ERROR_UNSUPPORTED, "oclet run needs a device with the host's byte order");

    oclet_kernel *kernel = oclet_program_kernel(self->source.program, self->kernel_name);
    oclet_queue *queue = kernel ? oclet_queue_create(context, NULL) : NULL;
    if (!queue)
        return oclet_last_error()->status;
    TRY(check_count(oclet_kernel_signature(kernel), self->count));
    for (size_t i = 0; i < self->count; i++)
        TRY(argument_bind(&self->arguments[i], kernel, i, &self->records, &self->args[i]));
    TRY(launch_all(self, queue, kernel));
    return save_outputs(self, queue);
}

static oclet_status run(int argc, char **argv) {
    invocation self = {.range.choice = &self.choice, .records.source = &self.source};
    oclet_status status = read_invocation(&self, argc, argv);
    if (status == OCLET_OK)
        status = run_invocation(&self);
    for (size_t i = 0; i < self.count; i++)
        argument_free(&self.arguments[i]);
    free(self.arguments);
    free(self.args);
    record_library_free(&self.records);
    return source_close(&self.source, status);
}

const subcommand run_subcommand = {"run", "run a kernel on NumPy files and numbers", help, run};
