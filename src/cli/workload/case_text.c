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
    for (int routine = 0; routine < BLASMUX_ROUTINE_COUNT; routine++) {
        for (blasmux_precision precision = BLASMUX_S; precision <= BLASMUX_Z; precision++) {
            const char *name = TRAITS[routine].names[precision];
            if (name && strcasecmp(word, name) == 0) {
                *call = usual_call(&ROUTINES[routine], precision);
                return true;
            }
        }
    }
    return false;
}

/* "4096", "n" or "4096x4096x256" */
static bool parse_sizes(struct parser *parser, char *word) {
    const char *letters = routine_of(&parser->item->call)->sizes;
    for (char *text = strsep(&word, "xX"); text; text = strsep(&word, "xX")) {
        int64_t size = parser->free_size;
        bool is_free = size && strcasecmp(text, "n") == 0;
        if (!is_free && !parse_integer(text, 1, INT_MAX, &size))
            return refuse(parser->error, "'%s' is not a size: use plain digits, from 1 to %d", text,
                          INT_MAX);
        if (parser->size_count == strlen(letters))
            return refuse(parser->error, "too many sizes: %s takes %zu (%s)", parser->name,
                          strlen(letters), letters);
        parser->item->free_sizes |= (unsigned)is_free << parser->size_count;
        parser->sizes[parser->size_count++] = size;
    }
    return true;
}

/* "0.5" or "0.5-2i" */
static bool parse_scalar(struct parser *parser, int scalar, const char *key, const char *text) {
    blasmux_call *call = &parser->item->call;
    bool is_real = is_real_scalar(call, scalar);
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
    *scalar_field(call, scalar) = value;
    return true;
}

static bool parse_letter(struct parser *parser, int option, const char *text) {
    static const char *const WORDS[] = {"left",    "right",     "lower",       "upper",
                                        "none",    "transpose", "conjugate",   "unit",
                                        "nonunit", "row-major", "column-major"};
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
    if (letter == 'C' && option != OPTION_LAYOUT && !blasmux_is_complex(call->precision))
        *option_field(call, option) = 'T';
    return true;
}

static bool parse_count(struct parser *parser, const char *key, const char *text, int64_t least,
                        int64_t *value) {
    return parse_integer(text, least, INT_MAX, value) ||
           refuse(parser->error, "%s cannot be '%s': use plain digits, from %" PRId64 " to %d", key,
                  text, least, INT_MAX);
}

static bool parse_stride(struct parser *parser, enum operand operand, const char *key,
                         const char *text) {
    blasmux_call *call = &parser->item->call;
    bool may_be_negative = !has_leading_dimension(call, operand) &&
                           !has_trait(call, POSITIVE_STEP) && call->routine != BLASMUX_NRM2;
    int64_t *stride = &operand_in(call, operand)->stride;
    return parse_count(parser, key, text, may_be_negative ? -INT_MAX : 1, stride) &&
           (*stride != 0 || refuse(parser->error, "%s cannot be 0", key));
}

/* Compares, and notes the name for the message about a key that matches none. */
static bool is_key(const char *key, const char *name, char known[CASE_TEXT_SIZE]) {
    if (name)
        text_append(known, CASE_TEXT_SIZE, "%s%s", *known ? ", " : "", name);
    return name && strcasecmp(key, name) == 0;
}

static bool parse_setting(struct parser *parser, const char *key, const char *text) {
    blasmux_call *call = &parser->item->call;
    const struct routine *routine = routine_of(call);
    char known[CASE_TEXT_SIZE] = "";
    for (int option = 0; option < OPTION_COUNT; option++)
        if (is_key(key, routine->options[option], known))
            return parse_letter(parser, option, text);
    for (int count = 0; count < COUNT_KINDS; count++)
        if (is_key(key, routine->counts[count], known))
            return parse_count(parser, key, text, count == COUNT_BATCH, count_field(call, count));
    for (int scalar = 0; scalar < SCALAR_COUNT; scalar++)
        if (is_key(key, routine->scalars[scalar], known))
            return parse_scalar(parser, scalar, key, text);
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++)
        if (is_key(key, routine->strides[operand], known))
            return parse_stride(parser, operand, key, text);
    if (has_leading_dimension(call, OPERAND_A) && is_key(key, "pad", known))
        return parse_count(parser, key, text, 0, &parser->padding);
    if (shape_of(call, OPERAND_B).access == IN && is_key(key, "b", known)) {
        parser->item->b_is_a = strcasecmp(text, "a") == 0;
        return parser->item->b_is_a || refuse(parser->error, "b cannot be '%s': only b=a", text);
    }
    return refuse(parser->error, "%s has no option '%s': it has %s", parser->name, key,
                  *known ? known : "none");
}

static bool settle_sizes(struct parser *parser) {
    blasmux_call *call = &parser->item->call;
    const char *letters = routine_of(call)->sizes;
    if (parser->size_count == 0 && parser->free_size) {
        parser->sizes[parser->size_count++] = parser->free_size;
        parser->item->free_sizes = 1;
    }
    if (parser->size_count == 1 && parser->item->free_sizes)
        parser->item->free_sizes = (1U << strlen(letters)) - 1;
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
        struct storage storage = storage_of(call, operand);
        if (has_leading_dimension(call, operand) &&
            (storage.stride < column_length(&storage) || storage.stride > INT_MAX))
            return refuse(parser->error, "%s is %" PRId64 ", but must be from %" PRId64 " to %d",
                          routine_of(call)->strides[operand], storage.stride,
                          column_length(&storage), INT_MAX);
    }
    if (MAX(call->batch.a, MAX(call->batch.b, call->batch.c)) > INT_MAX)
        return refuse(parser->error, "a batch's matrices can have at most %d elements", INT_MAX);
    struct storage a = storage_of(call, OPERAND_A), b = storage_of(call, OPERAND_B);
    if (parser->item->b_is_a &&
        (a.rows != b.rows || a.columns != b.columns || a.stride != b.stride))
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
        return refuse(parser->error, "'%s' is not a BLAS routine, such as ddot, sgemv or zgemm",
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

static void format_scalar(char *text, const char *name, blasmux_scalar value,
                          blasmux_scalar usual) {
    if (value.re != usual.re || value.im != 0)
        text_append(text, CASE_TEXT_SIZE, " %s=%.9g", name, value.re);
    if (value.im != 0)
        text_append(text, CASE_TEXT_SIZE, "%+.9gi", value.im);
}

static void format_strides(char *text, const blasmux_call *call) {
    const char *const *names = routine_of(call)->strides;
    struct storage a = storage_of(call, OPERAND_A);
    int64_t padding = a.stride - column_length(&a);
    char each[CASE_TEXT_SIZE] = "";
    bool is_even = true;
    for (enum operand operand = OPERAND_A; operand <= OPERAND_C; operand++) {
        struct storage storage = storage_of(call, operand);
        is_even &= !names[operand] || storage.stride - column_length(&storage) == padding;
        if (names[operand] && storage.stride != column_length(&storage))
            APPEND_TEXT(each, " %s=%" PRId64, names[operand], storage.stride);
    }
    if (is_even && *each)
        SET_TEXT(each, " pad=%" PRId64, padding);
    for (enum operand operand = OPERAND_X; operand <= OPERAND_Y; operand++)
        if (names[operand] && operand_of(call, operand).stride != 1)
            APPEND_TEXT(each, " %s=%" PRId64, names[operand], operand_of(call, operand).stride);
    text_append(text, CASE_TEXT_SIZE, "%s", each);
}

int64_t case_format_sweep(const struct workload_case *item, char text[CASE_TEXT_SIZE]) {
    blasmux_call call = item->call;
    const struct routine *routine = routine_of(&call);
    blasmux_call usual = usual_call(routine, call.precision);
    int64_t free_size = 0;
    routine_name(&call, text);
    for (int i = 0; routine->sizes[i]; i++) {
        int64_t size = size_value(&call, routine->sizes[i]);
        bool is_free = item->free_sizes >> i & 1;
        text_append(text, CASE_TEXT_SIZE, is_free ? " n" : " %" PRId64, size);
        free_size = is_free ? size : free_size;
    }
    for (int count = 0; count < COUNT_KINDS; count++)
        if (routine->counts[count])
            text_append(text, CASE_TEXT_SIZE, " %s=%" PRId64, routine->counts[count],
                        *count_field(&call, count));
    for (int option = 0; option < OPTION_COUNT; option++)
        if (routine->options[option] && option_value(&call, option) != option_value(&usual, option))
            text_append(text, CASE_TEXT_SIZE, " %s=%c", routine->options[option],
                        option_value(&call, option));
    for (int scalar = 0; scalar < SCALAR_COUNT; scalar++)
        if (routine->scalars[scalar])
            format_scalar(text, routine->scalars[scalar], *scalar_field(&call, scalar),
                          *scalar_field(&usual, scalar));
    format_strides(text, &call);
    if (item->b_is_a)
        text_append(text, CASE_TEXT_SIZE, " b=a");
    return free_size;
}

void case_format(const struct workload_case *item, char text[CASE_TEXT_SIZE]) {
    case_format_sweep(&(struct workload_case){item->call, item->b_is_a, 0}, text);
}
