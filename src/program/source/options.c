#include "program/source/options.h"

#include "base/error.h"
#include "base/os_file.h"
#include "base/os_process.h"
#include "base/util.h"
#include "driver/quirks.h"

#include <string.h>

#define SPACES " \t\n\r\f\v"

// Where a backslash separates folders, it escapes only a double quote.
static bool is_escape(const char *at, char quote) {
    return *at == '\\' && quote != '\'' && (strchr(OS_SEPARATORS, '\\') ? at[1] == '"' : at[1] != '\0');
}

// As a shell finds them, but with the quotes left in. Past the last, the length is 0.
static option_word next_word(const char **cursor) {
    const char *start = *cursor + strspn(*cursor, SPACES), *at = start;
    for (char quote = 0; *at && (quote || !strchr(SPACES, *at)); at++) {
        if (is_escape(at, quote))
            at++;
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\'') && strchr(at + 1, *at))
            quote = *at;
    }
    *cursor = at;
    return (option_word){start, (size_t)(at - start)};
}

static void unquote(option_word word, text *plain) {
    char quote = 0;
    for (const char *at = word.start, *end = at + word.length; at < end; at++) {
        if (at + 1 < end && is_escape(at, quote))
            text_append(plain, ++at, 1);
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\'') && memchr(at + 1, *at, (size_t)(end - at - 1)))
            quote = *at;
        else
            text_append(plain, at, 1);
    }
}

static bool starts_with(const char *whole, const char *prefix) {
    return strncmp(whole, prefix, strlen(prefix)) == 0;
}

static bool is_word(option_word word, const char *words) {
    return text_has_word(words, word.start, word.length);
}

// The value may be joined to the option, or be the next word.
static oclet_status read_path(option_word word, const char *option, const char **cursor, text *path) {
    size_t skipped = strlen(option);
    unquote(word.length > skipped ? (option_word){word.start + skipped, word.length - skipped} : next_word(cursor),
            path);
    return path->length > 0 || path->failed ? OCLET_OK : FAIL_INVALID("the option %s needs a path after it", option);
}

static oclet_status read_folder(source *self, option_word word, const char **cursor) {
    text path = {0};
    TRY(read_path(word, "-I", cursor, &path));
    return source_take_folder(self, text_take(&path));
}

static oclet_status read_forced_include(option_word word, const char **cursor, text *lines) {
    text path = {0};
    oclet_status status = read_path(word, "-include", cursor, &path);
    if (status == OCLET_OK && strpbrk(text_string(&path), "\"\r\n"))
        status = FAIL_INVALID("-include cannot name %s; give that file as the first source", path.data);
    text_print(lines, "#include \"%s\"\n", text_string(&path));
    lines->failed |= path.failed;
    text_free(&path);
    return status;
}

static oclet_status read_free_options(source *self, const char *cursor, text *kept, text *forced_includes) {
    for (option_word word; cursor && (word = next_word(&cursor)).length > 0;) {
        if (starts_with(word.start, "-I"))
            TRY(read_folder(self, word, &cursor));
        else if (is_word(word, "-include"))
            TRY(read_forced_include(word, &cursor, forced_includes));
        else
            text_print(kept, "%s%.*s", kept->length > 0 ? " " : "", (int)word.length, word.start);
    }
    return OCLET_OK;
}

static oclet_status write_named_options(const oclet_build_config *config, text *kept) {
    if ((unsigned)config->warnings > OCLET_WARNINGS_AS_ERRORS)
        return FAIL_INVALID("%d is not an oclet_warnings", (int)config->warnings);
    const char *named[] = {
        config->fast_math ? "-cl-fast-relaxed-math" : NULL,
        config->mad ? "-cl-mad-enable" : NULL,
        config->no_signed_zeros ? "-cl-no-signed-zeros" : NULL,
        config->finite_only ? "-cl-finite-math-only" : NULL,
        config->unsafe_math ? "-cl-unsafe-math-optimizations" : NULL,
        config->denormals_are_zero ? "-cl-denorms-are-zero" : NULL,
        config->single_precision_constants ? "-cl-single-precision-constant" : NULL,
        config->no_optimisation ? "-cl-opt-disable" : NULL,
        config->warnings == OCLET_WARNINGS_OFF ? "-w" : NULL,
        config->warnings == OCLET_WARNINGS_AS_ERRORS ? "-Werror" : NULL,
    };
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i])
            text_print(kept, "%s%s", kept->length > 0 ? " " : "", named[i]);
    if (config->language.major || config->language.minor)
        text_print(kept, "%s-cl-std=CL%d.%d", kept->length > 0 ? " " : "", config->language.major,
                   config->language.minor);
    return OCLET_OK;
}

static oclet_status write_options(source *self, const oclet_build_config *config, const char *extra, text *kept,
                                  text *forced_includes) {
    if (config) {
        TRY(write_named_options(config, kept));
        TRY(read_free_options(self, config->options, kept, forced_includes));
    }
    return read_free_options(self, extra, kept, forced_includes);
}

oclet_status options_read(source *self, const oclet_build_config *config, const char *extra, text *forced_includes) {
    text kept = {0};
    oclet_status status = write_options(self, config, extra, &kept, forced_includes);
    self->options = text_take(&kept);
    return status == OCLET_OK && !self->options ? error_out_of_memory() : status;
}

// Compilers have too many ways to name a file to list them, so this lists the options that name none.
static bool reads_no_file(option_word word) {
    static const char *const prefixes[] = {"-D", "-U", "-cl-", "-nv-", "-O", "-g", "-ze-", "-qcom-"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(word.start, prefixes[i]))
            return true;
    bool takes_value = memchr(word.start, '=', word.length) || memchr(word.start, ',', word.length);
    return is_word(word, "-w") || (starts_with(word.start, "-W") && !starts_with(word.start, "-Wp,")) ||
           (starts_with(word.start, "-f") && !takes_value);
}

option_word options_find_doubtful(const char *options) {
    static const char *const macros[] = {"__has_", "__DATE__", "__TIME"};
    for (size_t i = 0; i < COUNT_OF(macros); i++) {
        const char *found = strstr(options, macros[i]);
        if (found)
            return next_word(&found);
    }
    option_word word;
    while ((word = next_word(&options)).length > 0 && reads_no_file(word))
        if (is_word(word, "-D -U"))
            next_word(&options);
    return word;
}

void options_with_environment(const char *options, text *all) {
    text_print(all, "%s", options);
    for (size_t i = 0; quirks_option_variables[i]; i++) {
        const char *value = os_variable(quirks_option_variables[i]);
        if (value)
            text_print(all, " %s", value);
    }
}

#define EITHER_WAY "#if __oclet_unknown\n"

static void write_directive(char letter, option_word value, text *lines) {
    const char *equals = memchr(value.start, '=', value.length), *end = value.start + value.length;
    int name_length = (int)((equals ? equals : end) - value.start);
    if (letter == 'U')
        text_print(lines, "#undef %.*s\n", name_length, value.start);
    else
        text_print(lines, "#define %.*s %.*s\n", name_length, value.start, equals ? (int)(end - equals - 1) : 1,
                   equals ? equals + 1 : "1");
}

static bool could_run_on(const char *value) {
    return strpbrk(value, "\r\n") || strstr(value, "/*") || strstr(value, "?\?") || strstr(value, " -D") ||
           strstr(value, " -U") || (*value && value[strlen(value) - 1] == '\\');
}

// Some drivers remove an option's quotes and backslashes, as a shell would, and some pass them on.
static bool write_macro_option(char letter, option_word value, text *lines) {
    text plain = {0}, quoted = {0};
    unquote(value, &plain);
    text_append(&quoted, value.start, value.length);
    if (plain.length != value.length) {
        text_print(lines, EITHER_WAY);
        write_directive(letter, (option_word){text_string(&plain), plain.length}, lines);
        text_print(lines, "#else\n");
    }
    write_directive(letter, value, lines);
    if (plain.length != value.length)
        text_print(lines, "#endif\n");
    bool is_clear = !could_run_on(text_string(&plain)) && !could_run_on(text_string(&quoted));
    lines->failed |= plain.failed || quoted.failed;
    text_free(&plain);
    text_free(&quoted);
    return is_clear;
}

static bool write_macro_options(const char *options, const char *before, const char *after, text *lines) {
    for (option_word word; (word = next_word(&options)).length > 0;) {
        if (!starts_with(word.start, "-D") && !starts_with(word.start, "-U"))
            continue;
        text_print(lines, "%s", before);
        option_word value = word.length > 2 ? (option_word){word.start + 2, word.length - 2} : next_word(&options);
        if (!write_macro_option(word.start[1], value, lines))
            return false;
        text_print(lines, "%s", after);
    }
    return true;
}

bool options_name_cpp(const char *options) {
    for (option_word word; (word = next_word(&options)).length > 0;)
        if (starts_with(word.start, "-cl-") && memchr(word.start, '+', word.length))
            return true;
    return false;
}

bool options_relax_arithmetic(const char *options) {
    for (option_word word; (word = next_word(&options)).length > 0;)
        if (is_word(word, "-cl-fast-relaxed-math -cl-unsafe-math-optimizations -cl-mad-enable -Ofast") ||
            starts_with(word.start, "-f"))
            return true;
    return false;
}

// A driver's variable may be meant for another driver, and may go before or after the user's options.
bool options_write_directives(const char *options, text *lines) {
    text from_drivers = {0};
    options_with_environment("", &from_drivers);
    lines->failed |= from_drivers.failed;
    bool is_cpp = options_name_cpp(options) || options_name_cpp(text_string(&from_drivers));
    text_print(lines, "%s\n", is_cpp ? "" : "#undef __cplusplus");
    // Sources that are shared with other languages ask for their compilers by these.
    text_print(lines, "#undef __CUDACC__\n#undef __HIPCC__\n#undef __METAL_VERSION__\n#undef __METAL_MACOS__\n");
    bool is_clear = write_macro_options(options, "", "", lines) &&
                    write_macro_options(text_string(&from_drivers), EITHER_WAY, "#endif\n", lines);
    text_free(&from_drivers);
    return is_clear;
}

static bool may_change_code(const char *assignment) {
    for (const char *const *name = quirks_harmless_variables; *name; name++)
        if (starts_with(assignment, *name) && assignment[strlen(*name)] == '=')
            return false;
    for (const char *const *prefix = quirks_variable_prefixes; *prefix; prefix++)
        if (starts_with(assignment, *prefix))
            return true;
    return false;
}

// A sum, as the order of variables means nothing.
static void add_if_it_counts(const char *assignment, void *data) {
    if (!may_change_code(assignment))
        return;
    digest *sum = data, one = digest_of(assignment, strlen(assignment));
    sum->low += one.low;
    sum->high += one.high;
}

digest options_environment_digest(void) {
    digest sum = {0};
    // An environment that could not be read must match no other.
    if (!os_variables_list(add_if_it_counts, &sum))
        sum = (digest){(uint64_t)os_now(), os_process_id()};
    return sum;
}
