/* Writes any bytes as text in CSV, JSON or XML. */
#include "cli/escape.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { REPLACEMENT = 0xfffd };

void write_csv_text(FILE *file, const char *text) {
    bool is_quoted = strpbrk(text, ",\"\r\n");
    fprintf(file, "%s%s", is_quoted ? "\"" : "", strspn(text, "=+-@\t\r") ? "'" : "");
    for (; *text; text++)
        fprintf(file, *text == '"' ? "\"%c" : "%c", *text);
    fputs(is_quoted ? "\"" : "", file);
}

/* Steps over one character of UTF-8, or over one byte that begins none. */
static uint32_t next_character(const char **text) {
    static const uint32_t LEAST[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (*bytes < 0x80)
        return *bytes;
    int length = 2 + (*bytes >= 0xe0) + (*bytes >= 0xf0);
    uint32_t code = *bytes & 0xffU >> length;
    for (int i = 1; i < length; i++) {
        if (bytes[i] >> 6 != 2)
            return REPLACEMENT;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    if (*bytes < 0xc0 || code < LEAST[length] || code > 0x10ffff || code >> 11 == 0xd800 >> 11)
        return REPLACEMENT;
    *text += length - 1;
    return code;
}

void write_json_text(FILE *file, const char *text) {
    fputc('"', file);
    while (*text) {
        const char *start = text;
        uint32_t code = next_character(&text);
        if (code == '"' || code == '\\')
            fprintf(file, "\\%c", *start);
        else if (code < ' ' || code == REPLACEMENT)
            fprintf(file, "\\u%04x", code);
        else
            fwrite(start, 1, (size_t)(text - start), file);
    }
    fputc('"', file);
}

void write_xml_text(FILE *file, const char *text) {
    while (*text) {
        uint32_t code = next_character(&text);
        if (code < ' ' || code == 0xfffe || code == 0xffff) /* which XML has no way to hold */
            code = REPLACEMENT;
        bool is_plain = code < 0x7f && !strchr("<>&\"'", (int)code);
        fprintf(file, is_plain ? "%c" : "&#%u;", code);
    }
}
