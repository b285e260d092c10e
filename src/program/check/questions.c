#include "program/check/questions.h"

#include "base/memory.h"
#include "driver/query.h"

#include <stdlib.h>
#include <string.h>

#define ANSWER "oclet_holds_"
#define BODY "(__global int *oclet_p) { *oclet_p = 0; }\n"

bool questions_answer(questions *self, const char *condition) {
    digest key = digest_of(condition, strlen(condition));
    const size_t *number = digest_table_find(&self->numbers, key);
    if (number)
        return self->answers[*number];
    if (MEMORY_RESERVE(self->answers, self->capacity, self->count + 1) != OCLET_OK ||
        digest_table_set(&self->numbers, key, self->count) != OCLET_OK) {
        self->unsettled.failed = true;
        return false;
    }
    text_print(&self->unsettled, "#if %s\n__kernel void " ANSWER "%zu" BODY "#endif\n", condition, self->count);
    return self->answers[self->count++] = false;
}

static cl_int ask_device(const questions *self, const oclet_program *program, cl_device_id device, bool *answers) {
    const char *strings[] = {"#pragma clang diagnostic ignored \"-Weverything\"\n__kernel void oclet_always" BODY,
                             self->unsettled.data};
    char *names = NULL;
    cl_int code;
    cl_program built =
        DRIVER(clCreateProgramWithSource)(context_of(program)->handle, COUNT_OF(strings), strings, NULL, &code);
    if (!built)
        return code;
    if ((code = DRIVER(clBuildProgram)(built, 1, &device, program->source.options, NULL, NULL)) == CL_SUCCESS)
        code = query_kernel_names(built, &names);
    for (char *at = names; at && (at = strstr(at, ANSWER));) {
        size_t number = strtoul(at + strlen(ANSWER), &at, 10);
        if (number >= self->settled_count && number < self->count)
            answers[number - self->settled_count] = true;
    }
    free(names);
    DRIVER(clReleaseProgram)(built);
    return code;
}

static oclet_status ask_devices(questions *self, const oclet_program *program, bool *others, text *refusal) {
    bool *first = self->answers + self->settled_count;
    size_t bytes = (self->count - self->settled_count) * sizeof(bool);
    for (size_t i = 0; i < program->target_count && refusal->length == 0; i++) {
        cl_int code = ask_device(self, program, program->target_handles[i], i == 0 ? first : memset(others, 0, bytes));
        if (code != CL_SUCCESS && error_status_of_code(code) == OCLET_ERROR_OUT_OF_MEMORY)
            return error_from_driver(code, "cannot ask the compiler about %s", NAME_OF(program));
        if (code != CL_SUCCESS)
            text_print(refusal, "the compiler would not say what its macros are (%s)", oclet_cl_code_name(code));
        else if (i > 0 && memcmp(first, others, bytes) != 0)
            text_print(refusal, "its devices read its conditions differently; build it for one at a time");
    }
    return OCLET_OK;
}

oclet_status questions_settle(questions *self, const oclet_program *program, bool *guessed_right, text *refusal) {
    *guessed_right = true;
    if (self->unsettled.failed)
        return error_out_of_memory();
    if (self->settled_count == self->count)
        return OCLET_OK;
    bool *others = memory_allocate(self->count - self->settled_count, sizeof *others);
    oclet_status status = others ? ask_devices(self, program, others, refusal) : OCLET_ERROR_OUT_OF_MEMORY;
    free(others);
    for (; self->settled_count < self->count; self->settled_count++)
        *guessed_right &= !self->answers[self->settled_count];
    text_free(&self->unsettled);
    return status;
}

void questions_free(questions *self) {
    digest_table_free(&self->numbers);
    free(self->answers);
    text_free(&self->unsettled);
}
