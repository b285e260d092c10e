#include "names.h"

#include "base/error.h"
#include "base/util.h"

#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

// A list, rather than a look at the system's headers, so that every machine writes the same header.
static const char *const taken_words[] = {
    // Keywords of C23 and C++20 that OpenCL C leaves free.
    "alignas alignof and and_eq asm bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield "
    "compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast explicit export friend "
    "mutable namespace new noexcept not not_eq nullptr operator or or_eq protected public reinterpret_cast requires "
    "static_assert static_cast template this thread_local throw try typeid typename typeof typeof_unqual using virtual "
    "wchar_t xor xor_eq",
    // Macros of compilers, of the C library and of <windows.h>.
    "linux unix i386 errno stdin stdout stderr complex imaginary I noreturn math_errhandling EOF BUFSIZ NULL DOMAIN "
    "EDOM EINVAL EIO ERANGE EXIT_FAILURE EXIT_SUCCESS RAND_MAX SIZE_MAX PATH_MAX NAME_MAX LINE_MAX SEEK_SET SEEK_CUR "
    "SEEK_END CLOCKS_PER_SEC BIG_ENDIAN LITTLE_ENDIAN BYTE_ORDER FD_SETSIZE B0 st_atime st_ctime st_mtime h_addr "
    "h_errno d_fileno sa_handler sa_sigaction si_addr si_band si_fd si_int si_pid si_ptr si_status si_uid si_value "
    "sched_priority near far pascal cdecl small hyper interface IN OUT ERROR",
    // What a prefix and a name could add up to.
    "aligned_alloc at_quick_exit quick_exit call_once once_flag timespec_get clock_t clock_gettime clock_settime "
    "clock_getres time_t size_t div_t max_align_t float_t double_t index_t key_t id_t mode_t fd_set rand_r random_r "
    "random_data qsort_r memory_order kill_dependency sched_yield sem_init sem_post sem_wait sem_t va_list va_start "
    "va_arg va_copy va_end atomic_bool atomic_char atomic_short atomic_int atomic_uint atomic_long atomic_ulong "
    "atomic_flag atomic_init atomic_load atomic_store atomic_exchange atomic_fetch_add atomic_fetch_sub "
    "atomic_fetch_and atomic_fetch_or atomic_fetch_xor INT_MAX INT_MIN LONG_MAX LONG_MIN M_E M_PI",
};

static bool is_taken(const char *name) {
    for (size_t i = 0; i < COUNT_OF(taken_words); i++)
        if (text_has_word(taken_words[i], name, strlen(name)))
            return true;
    return false;
}

// Whether the name's first word is the prefix of OpenCL's names, or of Oclet's.
static bool starts_as_ours(const char *name) {
    return text_has_word("cl CL oclet OCLET", name, strcspn(name, "_"));
}

static bool is_prefix(const char *word) {
    return strspn(word, LETTERS) > 0 && word[strspn(word, LETTERS DIGITS "_")] == '\0';
}

// "3d blur.v2.cl" gives "k3d_blur_v2".
static const char *prefix_of_path(const char *path) {
    const char *slash = strrchr(path, '/'), *at = slash ? slash + 1 : path, *dot = strrchr(at, '.');
    text prefix = {0};
    for (at = keep_print("%.*s", (int)(dot ? (size_t)(dot - at) : strlen(at)), at);
         *(at += strcspn(at, LETTERS DIGITS));) {
        size_t length = strspn(at, LETTERS DIGITS);
        text_print(&prefix, "%s%.*s", prefix.length > 0 ? "_" : strchr(DIGITS, *at) ? "k" : "", (int)length, at);
        at += length;
    }
    return keep_text(&prefix);
}

oclet_status names_choose_prefix(const char *asked, const char *path, const char **prefix) {
    *prefix = asked ? asked : prefix_of_path(path);
    if (is_prefix(*prefix) && (strchr(*prefix, '_') || !starts_as_ours(*prefix)))
        return OCLET_OK;
    return asked ? FAIL_INVALID("--prefix takes a name that starts with a letter, and is not cl or oclet; \"%s\" will "
                                "not do",
                                asked)
                 : FAIL_INVALID("the name of %s makes no prefix for C's names; give one with --prefix", path);
}

const char *names_take(word_table *scope, const char *name) {
    while (is_taken(name) || !word_add(scope, name, 0))
        name = keep_print("%s_", name);
    return name;
}

// A member must be no macro, and in C++ no type that its struct uses.
const char *names_member(word_table *members, const char *prefix, const char *name) {
    bool may_be_global = strchr(name, '_') && (starts_as_ours(name) || starts_with(name, keep_print("%s_", prefix)));
    return may_be_global || is_taken(name) ? names_take(members, name) : name;
}
