/* Reads any words, which zero bytes divide, as a command line; and each value as an ARG, as counts and as a number of
 * every type. */
#include "fuzz.h"

#include "tools/oclet/argument.h"
#include "tools/oclet/tool.h"

#include <math.h>

// Each lane must be what the C library makes of it.
static void check_lanes(const char *text, const oclet_arg *arg, const wide_vector *lanes) {
    oclet_type scalar = oclet_type_scalar(arg->type);
    for (unsigned lane = 0; lane < oclet_type_lanes(arg->type); lane++) {
        char *end;
        long double expected = strtold(text, &end);
        uint64_t bits = lanes->integers[lane];
        if (scalar == OCLET_DOUBLE)
            REQUIRE(isnan(expected) ? isnan(lanes->reals[lane]) : (float)lanes->reals[lane] == strtof(text, NULL));
        else
            REQUIRE(expected == (scalar == OCLET_LONG ? (long double)(int64_t)bits : (long double)bits));
        text = end + 1;
    }
}

static void read_numbers(const char *text) {
    static const oclet_type scalars[] = {OCLET_LONG, OCLET_ULONG, OCLET_FLOAT};
    size_t length = number_list_length(text), counts[3];
    size_t counted = number_read_counts(text, counts, COUNT_OF(counts));
    REQUIRE(counted == 0 || counted == length);
    for (size_t i = 0; length > 0 && i < COUNT_OF(scalars); i++) {
        oclet_type type = oclet_type_vector(scalars[i], (unsigned)length);
        wide_vector lanes;
        oclet_arg arg;
        if (number_list_read(text, &(oclet_parameter){.type = type ? type : scalars[i]}, &lanes, &arg) == OCLET_OK)
            check_lanes(text, &arg, &lanes);
    }
}

static oclet_status take(void *self, int code, char *value) {
    (void)self, (void)code;
    if (!value)
        return OCLET_OK;
    read_numbers(value);
    argument parsed = {0};
    if (argument_parse(&parsed, value) == OCLET_OK) {
        REQUIRE(!parsed.input_path || (*parsed.input_path && strstr(value, parsed.input_path)));
        REQUIRE(!parsed.output_path || (*parsed.output_path && strstr(value, parsed.output_path)));
    }
    argument_free(&parsed);
    return OCLET_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct option names[] = {
        {"value", required_argument, NULL, 'v'}, {"flag", 0, NULL, 'f'}, COMMON_NAMES};
    char *line = terminated(data, size, 1), *words[64] = {line};
    int count = 1;
    for (char *word = line; word <= line + size && count + 1 < (int)COUNT_OF(words); word += strlen(word) + 1)
        words[count++] = word;
    optind = 0; // getopt forgets the last line
    getopt_long(1, words, COMMON_LETTERS, names, NULL);
    oclet_status status = read_command_line(count, words, COMMON_LETTERS "D:", names, take, NULL);
    REQUIRE(status == OCLET_OK || status == WRONG_USAGE || status == WANTS_HELP);
    free(line);
    return 0;
}
