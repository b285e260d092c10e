/* Writes programs in which a call is hidden behind layers of functions, macros, pasting, headers and options. */
#pragma once

#include "support/programs.h"

enum { MOST_DISGUISES = 512 };

typedef struct disguised {
    char *source, *options;
    oclet_source headers[MOST_DISGUISES];
    size_t header_count;
    unsigned names;
} disguised;

static inline void say(disguised *self, const char *text) {
    self->source = test_print("%s%s", self->source, text);
}

/* Each of these three returns an expression with the value of `inner`, which is a call with the argument 0 and has no
 * space in it. What the expression needs is added to the program. */
static inline char *hide_in_a_function(disguised *self, const char *inner) {
    unsigned n = self->names++;
    const char *decoy = test_print("#define hidden%u(x) 1\n", n);
    switch (test_random_below(7)) {
    case 0:
        say(self, test_print("static int hidden%u(int x) { return %s; }\n", n, inner));
        break;
    case 1:
        say(self, test_print("int __attribute__((overloadable)) hidden%u(float x) { return 1; }\n"
                             "__attribute__((overloadable)) int hidden%u(int x) { if (x) { x++; } return %s; }\n",
                             n, n, inner));
        break;
    case 2:
        self->headers[self->header_count++] = (oclet_source){
            test_print("in/h%u.h", n), test_print("#pragma once\nint hidden%u(int x) { return %s; }\n", n, inner)};
        say(self, test_print("#include QUOTE(FOLDER/h%u.h)\n", n));
        break;
    case 3:
        say(self,
            test_print("#define MAKE%u(name) int name##%u(int x) { return %s; }\nMAKE%u(hidden)\n", n, n, inner, n));
        break;
    case 4:
        say(self, test_print("int\n#ifndef M_PI_F\nunused%u\n#else\nhidden%u\n#endif\n(int x) { return %s; }\n", n, n,
                             inner));
        break;
    case 5:
        say(self, test_print("%s#undef hidden%u\nint hid\\\nden%u(int x) { /* } */ return \"}\"[1] + %s; }\n", decoy, n,
                             n, inner));
        break;
    default:
        say(self, test_print("int hidden%u(int x);\nint later%u(int x) { return hidden%u (x); }\n"
                             "int hidden%u(int x) { return %s; }\n",
                             n, n, n, n, inner));
        return test_print("later%u(0)", n);
    }
    return test_print("hidden%u(0)", n);
}

static inline char *hide_in_a_macro(disguised *self, const char *inner) {
    unsigned n = self->names++;
    int name_length = (int)strcspn(inner, "("), cut = 1 + (int)test_random_below((size_t)name_length - 1);
    const char *define = test_print("#define hidden%u(x) %s\n", n, inner);
    switch (test_random_below(6)) {
    case 0:
        say(self, define);
        break;
    case 1:
        say(self, test_print("#define hidden%u %.*s\n", n, name_length, inner));
        break;
    case 2:
        return test_print("JOIN(%.*s,%.*s)%s", cut, inner, name_length - cut, inner + cut, inner + name_length);
    case 3:
        cut = *inner == '_' ? 1 : cut; // a longer head would look like a macro of the compiler's, which is a doubt
        say(self, test_print("#define HEAD%u %.*s\n#define hidden%u(...) JOIN_EXPANDED(HEAD%u, %.*s)%s\n", n, cut,
                             inner, n, n, name_length - cut, inner + cut, inner + name_length));
        break;
    case 4:
        self->headers[self->header_count++] = (oclet_source){
            test_print("h%u.h", n), test_print("#ifndef H%u_H\n#define H%u_H\n%s#endif\n", n, n, define)};
        say(self, test_print("#include \"h%u.h\"\n#include <h%u.h>\n", n, n));
        break;
    default:
        self->options = test_print("%s -D%shidden%u(x)=%s", self->options, n % 2 ? " " : "", n, inner);
        break;
    }
    return test_print("hidden%u(0)", n);
}

static inline char *hide_in_a_condition(disguised *self, const char *inner) {
    unsigned n = self->names++;
    const char *define = test_print("#define hidden%u(x) %s\n", n, inner);
    const char *decoy = test_print("#define hidden%u(x) 1\n", n);
    switch (test_random_below(3)) {
    case 0: // only the compiler knows which arm it takes
        say(self, n % 2 ? test_print("#ifdef M_PI_F\n%s#else\n%s#endif\n", define, decoy)
                        : test_print("%s#if CHAR_BIT != 8\n#undef hidden%u\n%s#endif\n", define, n, decoy));
        break;
    case 1:
        say(self, test_print("#if (%u * 3 + 1) %% 3 != 1 || !defined JOIN\n%s#elif defined(QUOTE)\n%s#endif\n", n,
                             decoy, define));
        break;
    default:
        say(self, test_print("#ifdef NAN\n#define ARGUMENTS%u 1, %s\n#else\n#define ARGUMENTS%u 1, 1\n#endif\n"
                             "#define hidden%u(x) APPLY(SECOND, ARGUMENTS%u)\n",
                             n, inner, n, n, n));
        break;
    }
    return test_print("hidden%u(0)", n);
}

static inline disguised disguised_begin(void) {
    return (disguised){test_print("#define JOIN(a, b) a ## b\n#define JOIN_EXPANDED(a, b) JOIN(a, b)\n"
                                  "#define SPELL(x) #x\n#define QUOTE(x) SPELL(x)\n"
                                  "#define SECOND(a, b) b\n#define APPLY(f, ...) f(__VA_ARGS__)\n"),
                       test_print("-D FOLDER=in")};
}

/* Adds a kernel that writes the value of `call` to its one int. */
static inline void disguised_add_kernel(disguised *self, const char *name, const char *call) {
    for (size_t layers = 1 + test_random_below(4); layers > 0; layers--) {
        // A disguise cuts or renames the word before the first parenthesis, so that must be the whole callee.
        if (strncmp(call, "JOIN(", strlen("JOIN(")) == 0) {
            say(self, test_print("int joined%u(int x) { return %s; }\n", self->names, call));
            call = test_print("joined%u(0)", self->names++);
        }
        size_t way = test_random_below(5);
        call = (way < 2 ? hide_in_a_function : way < 4 ? hide_in_a_macro : hide_in_a_condition)(self, call);
    }
    say(self, test_print("kernel void %s(global int *out) { *out = %s; }\n", name, call));
}

static inline oclet_program *disguised_build(const disguised *self) {
    return BUILD(.source = self->source, .options = self->options, .headers = self->headers,
                 .header_count = self->header_count, .cache = {.off = true});
}
