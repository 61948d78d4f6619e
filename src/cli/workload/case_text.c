/* Reads and writes a case as one line of text. */
#include "cli/workload/case.h"

#include "platform/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Keeps every right result far below the value that marks unwritten output. */
#define LARGEST_SCALAR 1e6

static const char *const STRIDE_NAMES[OPERAND_COUNT] = {"lda", "ldb", "ldc"};

struct parser {
    struct workload_case *item;
    char name[ROUTINE_NAME_SIZE];
    int64_t free_size, padding, sizes[3];
    size_t size_count;
    char *error;
};

bool refuse(char error[BLASMUX_TEXT_SIZE], const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error, BLASMUX_TEXT_SIZE, format, arguments);
    va_end(arguments);
    return false;
}

bool parse_integer(const char *text, int64_t least, int64_t most, int64_t *value) {
    char *end = NULL;
    *value = strtoll(text, &end, 10);
    return end != text && !end[strspn(end, " \t")] && *value >= least && *value <= most;
}

bool case_start(const char *word, blasmux_call *call) {
    static const char PRECISIONS[] = "sdcz";
    const char *letter = *word ? strchr(PRECISIONS, tolower((unsigned char)*word)) : NULL;
    for (const struct routine *routine = ROUTINES; letter && routine < ROUTINES + ROUTINE_COUNT;
         routine++) {
        blasmux_precision precision = (blasmux_precision)(letter - PRECISIONS);
        if (strcasecmp(word + 1, routine->stem) != 0 || !routine_exists(routine, precision))
            continue;
        *call = (blasmux_call){
            .routine = routine->id, .precision = precision, .layout = 'C', .alpha = {1, 0}};
        for (int option = 0; option < OPTION_COUNT; option++)
            if (routine->options[option])
                *option_field(call, option) = *option_letters(call, option);
        return true;
    }
    return false;
}

/* "4096", "n" or "4096x4096x256" */
static bool parse_sizes(struct parser *parser, char *word) {
    const char *letters = routine_of(&parser->item->call)->sizes;
    for (char *text = strsep(&word, "xX"); text; text = strsep(&word, "xX")) {
        int64_t size = parser->free_size;
        if (!(size && strcasecmp(text, "n") == 0) && !parse_integer(text, 1, INT_MAX, &size))
            return refuse(parser->error, "'%s' is not a size: use plain digits, from 1 to %d", text,
                          INT_MAX);
        if (parser->size_count == strlen(letters))
            return refuse(parser->error, "too many sizes: %s takes %zu (%s)", parser->name,
                          strlen(letters), letters);
        parser->sizes[parser->size_count++] = size;
    }
    return true;
}

/* "0.5" or "0.5-2i" */
static bool parse_scalar(struct parser *parser, const char *key, const char *text) {
    blasmux_call *call = &parser->item->call;
    bool is_alpha = strcasecmp(key, "alpha") == 0;
    bool is_real = !blasmux_is_complex(call->precision) || call->routine == BLASMUX_HERK ||
                   (call->routine == BLASMUX_HER2K && !is_alpha);
    char *end = NULL;
    blasmux_scalar value = {strtod(text, &end), 0};
    bool is_number = end != text;
    if (is_number && !is_real && (*end == '+' || *end == '-')) {
        value.im = strtod(end, &end);
        is_number = tolower((unsigned char)*end) == 'i';
        end += is_number;
    }
    if (!is_number || *end || !(hypot(value.re, value.im) <= LARGEST_SCALAR))
        return refuse(parser->error, "%s cannot be '%s': use a number such as 0.5%s, at most %g",
                      key, text, is_real ? "" : " or 0.5-2i", LARGEST_SCALAR);
    *(is_alpha ? &call->alpha : &call->beta) = value;
    return true;
}

static bool parse_letter(struct parser *parser, int option, const char *text) {
    static const char *const WORDS[] = {"left",      "right",     "lower", "upper",  "none",
                                        "transpose", "conjugate", "unit",  "nonunit"};
    blasmux_call *call = &parser->item->call;
    const char *letters = option_letters(call, option);
    bool is_word = false;
    for (size_t i = 0; *text && i < COUNT_OF(WORDS); i++)
        is_word |= strncasecmp(text, WORDS[i], strlen(text)) == 0;
    char letter = (char)toupper((unsigned char)*text);
    if (!is_word || !strchr(letters, letter))
        return refuse(parser->error, "%s cannot be '%s': %s takes one of the letters %s",
                      routine_of(call)->options[option], text, parser->name, letters);
    *option_field(call, option) = letter;
    if (letter == 'C' && !blasmux_is_complex(call->precision))
        *option_field(call, option) = 'T';
    return true;
}

static bool parse_count(struct parser *parser, const char *key, const char *text, int64_t least,
                        int64_t *value) {
    return parse_integer(text, least, INT_MAX, value) ||
           refuse(parser->error, "%s cannot be '%s': use plain digits, from %" PRId64 " to %d", key,
                  text, least, INT_MAX);
}

/* Compares, and notes the name for the message about a key that matches none. */
static bool is_key(const char *key, const char *name, char known[CASE_TEXT_SIZE]) {
    text_append(known, CASE_TEXT_SIZE, "%s%s", *known ? ", " : "", name);
    return strcasecmp(key, name) == 0;
}

static bool parse_setting(struct parser *parser, const char *key, const char *text) {
    blasmux_call *call = &parser->item->call;
    const struct routine *routine = routine_of(call);
    bool has_c = output_of(call) == OPERAND_C;
    char known[CASE_TEXT_SIZE] = "";
    for (int option = 0; option < OPTION_COUNT; option++)
        if (routine->options[option] && is_key(key, routine->options[option], known))
            return parse_letter(parser, option, text);
    if (is_key(key, "alpha", known) || (has_c && is_key(key, "beta", known)))
        return parse_scalar(parser, key, text);
    const bool has_operand[OPERAND_COUNT] = {true, routine->has_b, has_c};
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++)
        if (has_operand[operand] && is_key(key, STRIDE_NAMES[operand], known))
            return parse_count(parser, key, text, 1, &operand_field(call, operand)->stride);
    if (is_key(key, "pad", known))
        return parse_count(parser, key, text, 0, &parser->padding);
    if (has_c && routine->has_b && is_key(key, "b", known)) {
        parser->item->b_is_a = strcasecmp(text, "a") == 0;
        return parser->item->b_is_a || refuse(parser->error, "b cannot be '%s': only b=a", text);
    }
    return refuse(parser->error, "%s has no option '%s': it has %s", parser->name, key, known);
}

static bool settle_sizes(struct parser *parser) {
    blasmux_call *call = &parser->item->call;
    const char *letters = routine_of(call)->sizes;
    if (parser->size_count == 0 && parser->free_size)
        parser->sizes[parser->size_count++] = parser->free_size;
    if (parser->size_count != 1 && parser->size_count != strlen(letters))
        return refuse(parser->error, "%s takes %zu sizes (%s), or one for all", parser->name,
                      strlen(letters), letters);
    for (size_t i = 0; letters[i]; i++)
        *size_field(call, letters[i]) = parser->sizes[parser->size_count == 1 ? 0 : i];
    return true;
}

static bool settle_strides(struct parser *parser) {
    blasmux_call *call = &parser->item->call;
    if (parser->item->b_is_a && !call->b.stride)
        call->b.stride = call->a.stride;
    choose_strides(call, parser->padding);
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++) {
        struct shape shape = shape_of(call, operand);
        if (shape.stride < shape.rows || shape.stride > INT_MAX)
            return refuse(parser->error, "%s is %" PRId64 ", but must be from %" PRId64 " to %d",
                          STRIDE_NAMES[operand], shape.stride, shape.rows, INT_MAX);
    }
    struct shape a = shape_of(call, OPERAND_A), b = shape_of(call, OPERAND_B);
    if (parser->item->b_is_a && memcmp(&a, &b, sizeof a) != 0)
        return refuse(parser->error, "b=a needs A and B stored alike, with ldb equal to lda");
    return true;
}

/* Turns "beta = 1" into "beta=1", in place. */
static void close_up_settings(char *text) {
    char *to = text;
    for (const char *from = text; *from; from++) {
        bool is_blank = *from == ' ' || *from == '\t';
        if (!is_blank || !(from[strspn(from, " \t")] == '=' || (to > text && to[-1] == '=')))
            *to++ = *from;
    }
    *to = '\0';
}

static bool parse_words(struct parser *parser, char *text) {
    static const char BLANKS[] = " \t\r\n";
    close_up_settings(text);
    char *rest = NULL, *word = strtok_r(text, BLANKS, &rest);
    if (!word || !case_start(word, &parser->item->call))
        return refuse(parser->error,
                      "'%s' is not a level-3 routine: use s, d, c or z before gemm, gemmtr, symm, "
                      "syrk, syr2k, trmm or trsm, or c or z before hemm, herk or her2k",
                      word ? word : "");
    routine_name(&parser->item->call, parser->name);
    while ((word = strtok_r(NULL, BLANKS, &rest))) {
        char *key = strsep(&word, "=");
        if (!(word ? parse_setting(parser, key, word) : parse_sizes(parser, key)))
            return false;
    }
    return settle_sizes(parser) && settle_strides(parser);
}

bool case_parse(const char *text, int64_t free_size, struct workload_case *item,
                char error[BLASMUX_TEXT_SIZE]) {
    *item = (struct workload_case){0};
    struct parser parser = {.item = item, .free_size = free_size, .error = error};
    char *copy = strdup(text);
    bool is_valid = copy ? parse_words(&parser, copy) : refuse(error, "out of memory");
    free(copy);
    return is_valid;
}

static void format_scalar(char *text, const char *name, blasmux_scalar value, double usual) {
    if (value.re != usual || value.im != 0)
        text_append(text, CASE_TEXT_SIZE, " %s=%.9g", name, value.re);
    if (value.im != 0)
        text_append(text, CASE_TEXT_SIZE, "%+.9gi", value.im);
}

static void format_strides(char *text, const blasmux_call *call) {
    struct shape a = shape_of(call, OPERAND_A);
    char each[CASE_TEXT_SIZE] = "";
    bool is_even = true;
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++) {
        struct shape shape = shape_of(call, operand);
        is_even &= !shape.rows || shape.stride - shape.rows == a.stride - a.rows;
        if (shape.stride != shape.rows)
            APPEND_TEXT(each, " %s=%" PRId64, STRIDE_NAMES[operand], shape.stride);
    }
    if (is_even && *each)
        SET_TEXT(each, " pad=%" PRId64, a.stride - a.rows);
    text_append(text, CASE_TEXT_SIZE, "%s", each);
}

void case_format(const struct workload_case *item, char text[CASE_TEXT_SIZE]) {
    const blasmux_call *call = &item->call;
    const struct routine *routine = routine_of(call);
    routine_name(call, text);
    for (const char *letter = routine->sizes; *letter; letter++)
        text_append(text, CASE_TEXT_SIZE, " %" PRId64, size_value(call, *letter));
    for (int option = 0; option < OPTION_COUNT; option++)
        if (routine->options[option] && option_value(call, option) != *option_letters(call, option))
            text_append(text, CASE_TEXT_SIZE, " %s=%c", routine->options[option],
                        option_value(call, option));
    format_scalar(text, "alpha", call->alpha, 1);
    format_scalar(text, "beta", call->beta, 0);
    format_strides(text, call);
    if (item->b_is_a)
        text_append(text, CASE_TEXT_SIZE, " b=a");
}
