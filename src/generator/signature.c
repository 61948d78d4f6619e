/* Parses the routine table's argument lists and spells them as C declarations. */
#include "generator/signature.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *const OPERAND_NAMES[OPERAND_COUNT] = {"a", "b", "c", "x", "y", "result"};

void emit(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

/* Copies the next word of a list and steps past it. */
static bool next_word(const char **list, char word[WORD_SIZE]) {
    int length = 0;
    bool found = sscanf(*list, "%31s%n", word, &length) == 1;
    *list += length;
    return found;
}

static bool is_one_of(const char *word, const char *list) {
    char candidate[WORD_SIZE];
    while (next_word(&list, candidate))
        if (strcmp(word, candidate) == 0)
            return true;
    return false;
}

static struct argument parse_argument(const char *word) {
    struct argument argument = {.kind = OPERAND};
    const char *equals = strchr(word, '=');
    const char *field = equals ? equals + 1 : word;
    if (is_one_of(field, "layout side uplo transa transb diag")) {
        argument.kind = OPTION;
    } else if (is_one_of(field, "m n k kl ku batch.a batch.b batch.c batch.count")) {
        argument.kind = SIZE;
    } else if (is_one_of(field, "alpha beta")) {
        argument.kind = SCALAR;
    } else if (is_one_of(field, "lda ldb ldc incx incy")) {
        argument.kind = field[0] == 'l' ? LEADING_DIMENSION : INCREMENT;
        field += strlen(field) - 1;
    }
    snprintf(argument.name, WORD_SIZE, "%.*s", (int)strcspn(word, "="), word);
    snprintf(argument.field, WORD_SIZE, "%s", field);
    return argument;
}

struct signature signature_of(const struct routine_entry *routine, char precision,
                              enum interface interface) {
    struct signature signature = {routine, interface, precision, .prefix = "", .suffix = ""};
    snprintf(signature.name, WORD_SIZE, "%c%s", precision, routine->name);
    const char *spellings = routine->spellings;
    for (const char *letter = routine->precisions; spellings && *letter; letter++)
        if (next_word(&spellings, signature.name) && *letter == precision)
            break;
    snprintf(signature.constant, WORD_SIZE, "BLASMUX_%s", routine->name);
    for (char *letter = signature.constant; *letter; letter++)
        *letter = (char)toupper(*letter);

    if (routine->level > 1 && (interface != FORTRAN || routine->flags & MATRIX_COPY))
        signature.arguments[signature.count++] = parse_argument("layout");
    char word[WORD_SIZE];
    for (const char *list = routine->arguments; next_word(&list, word);)
        signature.arguments[signature.count++] = parse_argument(word);
    return signature;
}

void for_each_signature(enum interface interface, void (*visit)(const struct signature *)) {
    for (size_t i = 0; i < ROUTINE_TABLE_SIZE; i++) {
        const struct routine_entry *routine = &ROUTINE_TABLE[i];
        for (const char *letter = routine->precisions; *letter; letter++) {
            struct signature signature = signature_of(routine, *letter, interface);
            visit(&signature);
            if (routine->alias && interface != BUFFERS &&
                strchr(routine->alias_precisions, *letter)) {
                snprintf(signature.name, WORD_SIZE, "%c%s", *letter, routine->alias);
                signature.is_alias = true;
                visit(&signature);
            }
        }
    }
}

const struct operand_entry *operand_named(const struct routine_entry *routine, const char *name) {
    switch (name[0]) {
    case 'a': return &routine->a;
    case 'b': return &routine->b;
    case 'c': return &routine->c;
    case 'x': return &routine->x;
    case 'y': return &routine->y;
    default: return &routine->result;
    }
}

bool has_field(const struct signature *signature, const char *field, enum kind kind) {
    for (int i = 0; i < signature->count; i++)
        if (signature->arguments[i].kind == kind && !strcmp(signature->arguments[i].field, field))
            return true;
    return false;
}

static bool is_complex(const struct signature *signature) {
    return strchr("cz", signature->precision);
}

bool is_complex_scalar(const struct signature *signature, const struct argument *argument) {
    unsigned real = strcmp(argument->field, "alpha") == 0 ? REAL_ALPHA : REAL_BETA;
    return is_complex(signature) && !(signature->routine->flags & real);
}

const char *real_type(const struct signature *signature) {
    return strchr("sc", signature->precision) ? "float" : "double";
}

const char *precision_constant(const struct signature *signature) {
    static const char *const CONSTANTS[] = {"BLASMUX_S", "BLASMUX_D", "BLASMUX_C", "BLASMUX_Z"};
    static const char LETTERS[] = "sdcz";
    return CONSTANTS[strchr(LETTERS, signature->precision) - LETTERS];
}

bool has_result(const struct signature *signature) {
    return signature->routine->result.access != UNUSED;
}

bool has_complex_result(const struct signature *signature) {
    return has_result(signature) && is_complex(signature) &&
           signature->routine->result.element == OF_PRECISION;
}

bool returns_through_pointer(const struct signature *signature) {
    return signature->is_subroutine ||
           (signature->interface == CBLAS && has_complex_result(signature));
}

const char *integer_type(const struct signature *signature) {
    if (signature->width == EITHER_WIDTH)
        return signature->interface == FORTRAN ? "void" : "intptr_t";
    return signature->width == WIDE || signature->interface == BUFFERS ? "int64_t" : "int";
}

const char *result_type(const struct signature *signature) {
    if (has_complex_result(signature))
        return signature->precision == 'c' ? "float _Complex" : "double _Complex";
    if (!has_result(signature))
        return "void";
    switch (signature->routine->result.element) {
    case OF_INDEX: return signature->width == WIDE ? "int64_t" : "int";
    case OF_DOUBLE: return "double";
    default: return real_type(signature);
    }
}

const char *return_type(const struct signature *signature) {
    if (signature->interface == CBLAS && signature->routine->result.element == OF_INDEX)
        return "CBLAS_INDEX";
    return returns_through_pointer(signature) ? "void" : result_type(signature);
}

static const char *option_type(const char *field, enum interface interface) {
    bool is_cblas = interface == CBLAS;
    switch (field[0]) {
    case 'l': return is_cblas ? "CBLAS_LAYOUT" : "blasmux_layout";
    case 's': return is_cblas ? "CBLAS_SIDE" : "blasmux_side";
    case 'u': return is_cblas ? "CBLAS_UPLO" : "blasmux_uplo";
    case 'd': return is_cblas ? "CBLAS_DIAG" : "blasmux_diag";
    default: return is_cblas ? "CBLAS_TRANSPOSE" : "blasmux_transpose";
    }
}

void emit_c_parameter(const struct signature *signature, const struct argument *argument) {
    const char *type = integer_type(signature);
    bool by_address = signature->interface == FORTRAN;
    bool is_written = false;
    if (argument->kind == OPTION) {
        type = by_address ? "char" : option_type(argument->field, signature->interface);
    } else if (argument->kind == SCALAR) {
        type = is_complex_scalar(signature, argument) ? "void" : real_type(signature);
        by_address |= is_complex_scalar(signature, argument);
    } else if (argument->kind == OPERAND) {
        const struct operand_entry *operand = operand_named(signature->routine, argument->field);
        type = is_complex(signature) && operand->element != OF_REAL ? "void" : real_type(signature);
        type = signature->interface == BUFFERS ? "blasmux_buffer" : type;
        by_address = true;
        is_written = operand->access != IN;
    }
    emit("%s%s %s%s", by_address && !is_written ? "const " : "", type, by_address ? "*" : "",
         argument->name);
    if (argument->kind == OPERAND && signature->interface == BUFFERS)
        emit(", int64_t %s_offset", argument->name);
}

void emit_parameters(const struct signature *signature) {
    for (int i = 0; i < signature->count; i++) {
        emit("%s", i == 0 ? "" : i % 5 ? ", " : ",\n    ");
        emit_c_parameter(signature, &signature->arguments[i]);
    }
}

void emit_argument_names(const struct signature *signature) {
    for (int i = 0; i < signature->count; i++)
        emit("%s%s", i ? ", " : "", signature->arguments[i].name);
}

void emit_hidden_lengths(const struct signature *signature, const char *each) {
    for (int i = 0; signature->interface == FORTRAN && i < signature->count; i++)
        if (signature->arguments[i].kind == OPTION)
            emit("%s", each);
}

void emit_symbol(const struct signature *signature) {
    bool is_sub = returns_through_pointer(signature);
    if (signature->interface == FORTRAN)
        emit("%s%s%s_", signature->prefix, signature->name, is_sub ? "sub" : "");
    else
        emit("%scblas_%s%s", signature->prefix, signature->name, is_sub ? "_sub" : "");
    emit("%s", signature->suffix);
}

void emit_prototype(const struct signature *signature) {
    if (signature->interface == BUFFERS) {
        emit("blasmux_status blasmux_%s(blasmux_queue *queue,\n    ", signature->name);
        emit_parameters(signature);
        emit("%s)",
             has_result(signature) ? ",\n    blasmux_buffer *result, int64_t result_offset" : "");
        return;
    }
    emit("%s ", return_type(signature));
    emit_symbol(signature);
    emit("(");
    emit_parameters(signature);
    emit("%s)", returns_through_pointer(signature) ? ", void *result" : "");
}
