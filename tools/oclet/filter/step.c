#include "step.h"

#include "../launch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { IN, OUT, FIRST_SETTING };

static bool is_picture(const oclet_parameter *parameter, oclet_access access) {
    return parameter->kind == OCLET_PARAMETER_IMAGE && parameter->access == access &&
           (strcmp(parameter->type_name, "image2d_t") == 0 || !strstr(parameter->type_name, "image"));
}

static bool is_named(const oclet_parameter *parameter, const char *name) {
    return strcmp(parameter->name, name) == 0;
}

// The messages follow "the parameter is ..., but". If a name is set twice, the last value counts.
static oclet_status bind_setting(const oclet_parameter *parameter, setting *settings, size_t count, wide_vector *number,
                                 oclet_arg *arg) {
    if (is_picture(parameter, OCLET_READ_ONLY))
        return is_named(parameter, "original") || is_named(parameter, "previous")
                   ? OCLET_OK
                   : FAIL_INVALID("a further picture must be named original or previous");
    if (parameter->kind != OCLET_PARAMETER_VALUE || parameter->type == OCLET_STRUCT)
        return FAIL_INVALID("--set gives only numbers and vectors; declare the rest in the source");
    const char *value = NULL;
    for (setting *each = settings; each < settings + count; each++) {
        if (is_named(parameter, each->name)) {
            value = each->value;
            each->used = true;
        }
    }
    return value ? number_list_read(value, parameter, number, arg)
                 : FAIL_INVALID("it has no value; add --set %s=VALUE", parameter->name);
}

oclet_status step_bind(step *self, oclet_kernel *kernel, setting *settings, size_t setting_count) {
    const oclet_signature *signature = oclet_kernel_signature(kernel);
    const oclet_parameter *parameters = signature->parameters;
    if (signature->parameter_count < FIRST_SETTING || !is_picture(&parameters[IN], OCLET_READ_ONLY) ||
        !is_picture(&parameters[OUT], OCLET_WRITE_ONLY))
        return FAIL_INVALID("%s: a filter's kernels take (read_only image2d_t in, write_only image2d_t out, ...)",
                            signature->name);
    self->kernel = kernel;
    self->args = allocate(signature->parameter_count, sizeof *self->args);
    self->numbers = allocate(signature->parameter_count, sizeof *self->numbers);
    if (!self->args || !self->numbers)
        return OCLET_ERROR_OUT_OF_MEMORY;
    for (size_t i = FIRST_SETTING; i < signature->parameter_count; i++)
        if (bind_setting(&parameters[i], settings, setting_count, &self->numbers[i], &self->args[i]) != OCLET_OK)
            return FAIL_INVALID("%s: argument %zu (%s) is %s, but %s", signature->name, i + 1, parameters[i].name,
                                parameters[i].declaration, LAST_MESSAGE);
    return OCLET_OK;
}

// The device's own clock leaves out what drivers compile at a first launch, which can take a hundred times as long.
static oclet_status add_time(step *self, oclet_queue *queue, oclet_event *event, double milliseconds) {
    if (oclet_queue_get_info(queue)->profiling) {
        oclet_event_times times;
        TRY(oclet_event_get_times(event, &times));
        milliseconds = (double)(times.ended - times.started) / 1e6;
    }
    self->milliseconds += milliseconds;
    return OCLET_OK;
}

oclet_status step_run(step *self, oclet_queue *queue, oclet_image *in, oclet_image *out, kept_pictures kept) {
    const oclet_signature *signature = oclet_kernel_signature(self->kernel);
    const oclet_image_info *info = oclet_image_get_info(in);
    self->args[IN] = (oclet_arg){.kind = OCLET_ARG_OBJECT, .pointer = in};
    self->args[OUT] = (oclet_arg){.kind = OCLET_ARG_OBJECT, .pointer = out};
    for (size_t i = FIRST_SETTING; i < signature->parameter_count; i++)
        if (is_picture(&signature->parameters[i], OCLET_READ_ONLY))
            self->args[i] =
                (oclet_arg){.kind = OCLET_ARG_OBJECT,
                            .pointer = is_named(&signature->parameters[i], "original") ? kept.original : kept.previous};
    oclet_event_list events = {0};
    const timed_launch launch = {
        self->kernel,
        {OCLET_GLOBAL(info->size[0], info->size[1]), .sync = &(oclet_sync){.signal = &events}},
        self->args,
        signature->parameter_count,
        .crash_advice = "check its array indices, and read outside the picture only through a sampler that clamps"};
    double milliseconds;
    oclet_status status = launch_and_wait(&launch, queue, &milliseconds);
    if (status == OCLET_OK && events.count > 0)
        status = add_time(self, queue, events.events[0], milliseconds);
    oclet_event_list_clear(&events);
    return status;
}

void step_free(step *self) {
    free(self->args);
    free(self->numbers);
}
