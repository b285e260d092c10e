/* Compilers reckon in 64 bits or in 128, so whatever would depend on the width is unknown. */
#include "program/preprocess/condition.h"

#include "base/util.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 128 };

typedef struct value {
    bool is_known;
    int64_t number;
} value;

typedef struct parser {
    const pp_token *at, *end;
    unsigned depth;
    bool failed;
    bool has_unsigned, has_negative; // together, they may wrap
} parser;

static const value unknown = {0};

static value known(parser *self, int64_t number) {
    self->has_negative |= number < 0;
    return (value){true, number};
}

static bool is_at(const parser *self, const char *signs) {
    for (const pp_token *at = self->at; *signs; at++, signs++)
        if (at == self->end || !pp_is_sign(at, *signs))
            return false;
    return true;
}

static bool take(parser *self, const char *signs) {
    bool found = is_at(self, signs);
    self->at += found ? strlen(signs) : 0;
    return found;
}

static value read_number(parser *self, const pp_token *word) {
    char digits[32] = "", *suffix;
    if (word->length >= sizeof digits)
        return unknown;
    memcpy(digits, word->start, word->length);
    errno = 0;
    int64_t number = strtoll(digits, &suffix, 0);
    self->has_unsigned |= strpbrk(suffix, "uU") != NULL;
    return errno == 0 && suffix[strspn(suffix, "uUlL")] == '\0' ? known(self, number) : unknown;
}

// As those of __has_include.
static void skip_arguments(parser *self) {
    for (size_t depth = take(self, "("); depth > 0 && self->at < self->end; self->at++)
        depth = depth + pp_is_sign(self->at, '(') - pp_is_sign(self->at, ')');
}

static value read_expression(parser *self, unsigned least_precedence);

enum { CONDITIONAL = 0, UNARY = 11 };

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep
static value read_operand(parser *self) {
    if (self->at == self->end) {
        self->failed = true;
        return unknown;
    }
    const pp_token *first = self->at++;
    if (first->name)
        skip_arguments(self);
    if (first->kind != TOKEN_OTHER)
        return first->kind == TOKEN_WORD && !first->name ? read_number(self, first) : unknown;
    char sign = *first->start;
    value inner = read_expression(self, sign == '(' ? CONDITIONAL : UNARY);
    self->failed |= sign == '(' ? !take(self, ")") : !strchr("+-!~", sign);
    if (!inner.is_known || inner.number == INT64_MIN)
        return unknown;
    return known(self, sign == '-'   ? -inner.number
                       : sign == '!' ? !inner.number
                       : sign == '~' ? ~inner.number
                                     : inner.number);
}

// Each that starts like another comes before it.
static const struct binary_operator {
    const char *signs;
    unsigned precedence;
} operators[] = {
    {"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"|", 3},
    {"^", 4},  {"&", 5},  {"<", 7},  {">", 7},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10},
};

#define PAIR(first, second) ((first) << 8 | (second))

static bool calculate(const char *signs, int64_t a, int64_t b, int64_t *result) {
    // clang-format off
    switch (signs[1] ? PAIR(signs[0], signs[1]) : signs[0]) {
    case '+': return !__builtin_add_overflow(a, b, result);
    case '-': return !__builtin_sub_overflow(a, b, result);
    case '*': return !__builtin_mul_overflow(a, b, result);
    case '/': return b > 0 && (*result = a / b, true);
    case '%': return b > 0 && (*result = a % b, true);
    case PAIR('<', '<'): return b >= 0 && b < 63 && !__builtin_mul_overflow(a, INT64_C(1) << b, result);
    case PAIR('>', '>'): return b >= 0 && b < 63 && a >= 0 && (*result = a >> b, true);
    case PAIR('|', '|'): *result = a || b; break;
    case PAIR('&', '&'): *result = a && b; break;
    case PAIR('=', '='): *result = a == b; break;
    case PAIR('!', '='): *result = a != b; break;
    case PAIR('<', '='): *result = a <= b; break;
    case PAIR('>', '='): *result = a >= b; break;
    case '<': *result = a < b; break;
    case '>': *result = a > b; break;
    case '|': *result = a | b; break;
    case '^': *result = a ^ b; break;
    default: *result = a & b;
    }
    // clang-format on
    return true;
}

static value apply(parser *self, const char *signs, value left, value right) {
    int64_t result;
    if (left.is_known && right.is_known)
        return calculate(signs, left.number, right.number, &result) ? known(self, result) : unknown;
    value other = left.is_known ? left : right;
    bool decides = other.is_known && strcmp(signs, other.number ? "||" : "&&") == 0;
    return decides ? known(self, other.number != 0) : unknown;
}

static const struct binary_operator *find_operator(const parser *self) {
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (is_at(self, operators[i].signs))
            return &operators[i];
    return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion)
static value read_expression(parser *self, unsigned least_precedence) {
    if ((self->failed |= self->depth == MAX_DEPTH))
        return unknown;
    self->depth++;
    value left = read_operand(self);
    for (const struct binary_operator *next; (next = find_operator(self)) && next->precedence >= least_precedence;) {
        take(self, next->signs);
        left = apply(self, next->signs, left, read_expression(self, next->precedence + 1));
    }
    if (least_precedence == CONDITIONAL && take(self, "?")) {
        value if_true = read_expression(self, CONDITIONAL);
        self->failed |= !take(self, ":");
        value if_false = read_expression(self, CONDITIONAL);
        self->has_unsigned |= !if_true.is_known || !if_false.is_known; // either would give its type to both
        left = !left.is_known ? unknown : left.number ? if_true : if_false;
    }
    self->depth--;
    return left;
}

truth condition_evaluate(const pp_list *expression) {
    if (expression->count == 0)
        return TRUTH_UNKNOWN;
    parser self = {expression->items, expression->items + expression->count};
    value result = read_expression(&self, CONDITIONAL);
    if (self.failed || self.at != self.end || !result.is_known || (self.has_unsigned && self.has_negative))
        return TRUTH_UNKNOWN;
    return result.number ? TRUTH_TRUE : TRUTH_FALSE;
}
