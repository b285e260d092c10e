/* oclet filter */
#include "../output.h"
#include "order.h"
#include "step.h"
#include "watch.h"

#include <oclet/picture.h>

#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: oclet filter FILE.cl INPUT -o OUTPUT [OPTION...]\n\n"
    "Runs each kernel of FILE.cl, in source order, over a PNG or JPEG picture, one work-item a pixel. A kernel takes\n"
    "  (read_only image2d_t in, write_only image2d_t out, ...)\n"
    "with RGBA channels as floats from 0 to 1, and its output is the next one's input. A further read_only\n"
    "image2d_t gets INPUT if it is named original, or the result of the pass before if it is named previous.\n\n"
    "Options:\n"
    "  -o OUTPUT           a .png or .jpg file; a PNG keeps the input's bit depth\n"
    "  --set NAME=VALUE    a number or vector, such as 2.5 or 1,0,0,1, for each further parameter with that name\n"
    "  --repeat N          make N passes through the kernels, each on the result of the one before\n"
    "  --watch             run again whenever FILE.cl, a header or INPUT is saved\n"
    "  --quality N         of a JPEG, from 1 to 100; 90 by default\n"
    "  --no-metadata       leave out INPUT's EXIF data, text and the like, and keep only its colour "
    "profile\n" SOURCE_HELP "\n"
    "Example:\n"
    "  oclet filter blur.cl photo.jpg -o soft.png --set sigma=3 --watch\n";

enum { OPTION_SET = SOURCE_OPTIONS_END, OPTION_REPEAT, OPTION_WATCH, OPTION_QUALITY, OPTION_NO_METADATA };

typedef struct invocation {
    source source;
    const char *input_path, *output_path;
    oclet_encode_desc encoding;
    setting *settings;
    size_t setting_count, passes;
    bool watching;

    watch_round round;
    output output;
    oclet_picture *input, *result;
    step *steps;
    size_t step_count;
} invocation;

static oclet_status take_setting(invocation *self, char *text) {
    char *equals = strchr(text, '=');
    if (!equals || equals == text || number_list_length(equals + 1) == 0)
        return FAIL_USAGE("--set takes a name and numbers, such as sigma=2.5 or tint=1,0,0,1, not \"%s\"", text);
    *equals = '\0';
    self->settings[self->setting_count++] = (setting){text, equals + 1};
    return OCLET_OK;
}

static oclet_status take_word(void *data, int code, char *value) {
    invocation *self = data;
    size_t quality;
    switch (code) {
    case OPERAND:
        if (self->input_path)
            return FAIL_USAGE("%s is one file too many; the output goes after -o", value);
        *(self->source.path ? &self->input_path : &self->source.path) = value;
        return OCLET_OK;
    case 'o':
        self->output_path = value;
        return (self->encoding.format = oclet_picture_format_of(value)) ? OCLET_OK : WRONG_USAGE;
    case OPTION_SET:
        return take_setting(self, value);
    case OPTION_REPEAT:
        if (!number_read_counts(value, &self->passes, 1) || self->passes == 0)
            return FAIL_USAGE("--repeat takes a count of 1 or more, not \"%s\"", value);
        return OCLET_OK;
    case OPTION_WATCH:
        self->watching = true;
        return OCLET_OK;
    case OPTION_NO_METADATA:
        self->encoding.without_metadata = true;
        return OCLET_OK;
    case OPTION_QUALITY:
        if (!number_read_counts(value, &quality, 1) || quality < 1 || quality > 100)
            return FAIL_USAGE("--quality takes a number from 1 to 100, not \"%s\"", value);
        self->encoding.quality = (unsigned)quality;
        return OCLET_OK;
    default:
        return source_take_option(&self->source, code, value);
    }
}

static oclet_status check_watchable(const char *path, const char *output_path) {
    struct stat facts;
    if (stat(path, &facts) != 0)
        return fail_errno("watch", path);
    if (!S_ISREG(facts.st_mode))
        return FAIL_USAGE("--watch reads %s again and again, so it must be a regular file", path);
    if (are_one_file(path, output_path))
        return FAIL_USAGE("--watch would filter its own output for ever, as %s is also read", output_path);
    return OCLET_OK;
}

static oclet_status read_invocation(invocation *self, int argc, char **argv) {
    static const struct option names[] = {
        {"set", required_argument, NULL, OPTION_SET},
        {"repeat", required_argument, NULL, OPTION_REPEAT},
        {"watch", no_argument, NULL, OPTION_WATCH},
        {"quality", required_argument, NULL, OPTION_QUALITY},
        {"no-metadata", no_argument, NULL, OPTION_NO_METADATA},
        SOURCE_NAMES,
        COMMON_NAMES,
    };
    if (!(self->settings = allocate((size_t)argc, sizeof *self->settings)))
        return OCLET_ERROR_OUT_OF_MEMORY;
    TRY(read_command_line(argc, argv, COMMON_LETTERS SOURCE_LETTERS "o:", names, take_word, self));
    if (!self->input_path)
        return FAIL_USAGE(self->source.path ? "INPUT is missing" : "FILE.cl and INPUT are missing");
    if (!self->output_path)
        return FAIL_USAGE("-o OUTPUT is missing");
    if (!self->watching)
        return OCLET_OK;
    TRY(check_watchable(self->source.path, self->output_path));
    return check_watchable(self->input_path, self->output_path);
}

static oclet_status bind_steps(invocation *self, oclet_kernel **kernels) {
    TRY(order_kernels(&self->source, kernels));
    for (size_t i = 0; i < self->step_count; i++)
        TRY(step_bind(&self->steps[i], kernels[i], self->settings, self->setting_count));
    // While watching, a kernel may be commented out and back in, and the command line cannot follow.
    for (size_t i = 0; i < self->setting_count && !self->watching; i++)
        if (!self->settings[i].used)
            return FAIL_INVALID("--set %s: no kernel of %s has a parameter with that name", self->settings[i].name,
                                self->source.path);
    return OCLET_OK;
}

static oclet_status build_steps(invocation *self) {
    oclet_status status = source_build(&self->source);
    watch_add_sources(&self->round, &self->source);
    TRY(status);
    size_t count = oclet_program_kernel_count(self->source.program);
    if (count == 0)
        return FAIL_INVALID("%s has no kernels", self->source.path);
    if (!(self->steps = allocate(count, sizeof *self->steps)))
        return OCLET_ERROR_OUT_OF_MEMORY;
    self->step_count = count;
    oclet_kernel **kernels = allocate(count, sizeof(oclet_kernel *));
    status = kernels ? bind_steps(self, kernels) : OCLET_ERROR_OUT_OF_MEMORY;
    free(kernels);
    return status;
}

// Each kernel gets a new image, so a pixel that it leaves out is transparent black, not an earlier kernel's. The last
// holds floats too, as devices differ in how they round, and in what they make of NaN.
static oclet_status run_pass(invocation *self, oclet_queue *queue, kept_pictures *kept, bool is_last) {
    const oclet_image_desc desc = {self->output_path, OCLET_SIZE(self->input->width, self->input->height),
                                   .format = {CL_RGBA, CL_FLOAT}};
    oclet_image *in = oclet_retain(kept->previous);
    for (step *next = self->steps; next < self->steps + self->step_count; next++) {
        oclet_image *out = oclet_image_create(self->source.context, &desc);
        TRY(out ? step_run(next, queue, in, out, *kept) : oclet_last_error()->status);
        if (is_last)
            fprintf(stderr, "%s: %.3f ms\n", oclet_kernel_signature(next->kernel)->name, next->milliseconds);
        oclet_release(in);
        in = out;
    }
    oclet_release(kept->previous);
    kept->previous = in;
    return OCLET_OK;
}

static oclet_status run_steps(invocation *self) {
    oclet_context *context = self->source.context;
    bool profiling = oclet_device_get_info(oclet_context_get_info(context)->devices[0])->profiling;
    oclet_queue *queue = oclet_queue_create(context, &(oclet_queue_desc){.profiling = profiling});
    oclet_image *original = queue ? oclet_picture_upload(context, self->input, self->input_path) : NULL;
    if (!original)
        return oclet_last_error()->status;
    kept_pictures kept = {original, oclet_retain(original)};
    for (size_t left = self->passes; left > 0; left--)
        TRY(run_pass(self, queue, &kept, left == 1));
    oclet_release(kept.original);
    self->result = oclet_picture_download(queue, kept.previous, NULL);
    oclet_release(kept.previous);
    return self->result ? OCLET_OK : oclet_last_error()->status;
}

// It is the usual first mistake: arithmetic on whole float4s, such as 1 - colour, takes alpha with it.
static bool is_invisible(const oclet_picture *rgba) {
    for (size_t i = 0; i < rgba->width * rgba->height; i++)
        if (((const float *)rgba->pixels)[4 * i + 3] > 0)
            return false;
    return true;
}

static oclet_status save_result(invocation *self) {
    if (is_invisible(self->result))
        fputs("oclet: warning: every pixel is transparent, as the filter leaves alpha (.w) at 0\n", stderr);
    self->encoding.like = self->input;
    size_t size;
    void *file = oclet_picture_encode(self->result, &self->encoding, &size);
    oclet_status status = file ? output_open(&self->output) : oclet_last_error()->status;
    if (file && status == OCLET_OK)
        fwrite(file, 1, size, self->output.stream);
    free(file);
    TRY(status);
    TRY(output_close(&self->output));
    return output_commit(&self->output);
}

static oclet_status enter_round(invocation *self) {
    TRY(watch_start(&self->round));
    watch_add(&self->round, self->source.path);
    watch_add(&self->round, self->input_path);
    if (self->output.stream)
        return OCLET_OK;
    output_discard(&self->output); // what was known of the file is out of date
    return output_prepare(&self->output, self->output_path);
}

static oclet_status check_loss(const invocation *self) {
    bool in_place = are_one_file(self->input_path, self->output_path);
    const char *loss = oclet_picture_loss(self->input, in_place ? self->encoding.format : 0);
    if (loss && in_place)
        return FAIL_INVALID("saving over %s would lose %s; give -o another file", self->input_path, loss);
    if (loss)
        fprintf(stderr, "oclet: warning: %s is filtered without %s\n", self->input_path, loss);
    return OCLET_OK;
}

static oclet_status run_invocation(invocation *self) {
    TRY(output_prepare(&self->output, self->output_path));
    if (self->watching)
        TRY(enter_round(self));
    if (!(self->input = oclet_picture_load(&(oclet_picture_desc){.path = self->input_path})))
        return oclet_last_error()->status;
    TRY(check_loss(self));
    TRY(build_steps(self));
    TRY(source_check_is_no_input(&self->source, self->output_path));
    watch_allow_interruption(&self->round);
    TRY(run_steps(self));
    return save_result(self);
}

static oclet_status run(int argc, char **argv) {
    invocation self = {.source.needs_images = true, .passes = 1};
    oclet_status status = read_invocation(&self, argc, argv);
    if (status == OCLET_OK)
        status = run_invocation(&self);
    output_discard(&self.output);
    for (size_t i = 0; i < self.step_count; i++)
        step_free(&self.steps[i]);
    free(self.steps);
    free(self.settings);
    oclet_picture_free(self.input);
    oclet_picture_free(self.result);
    return source_close(&self.source, status);
}

const subcommand filter_subcommand = {"filter", "run a file's kernels over a PNG or JPEG picture", help, run};
