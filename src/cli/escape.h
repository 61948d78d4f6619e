/* Writes any bytes as text in another notation. */
#ifndef CLI_ESCAPE_H
#define CLI_ESCAPE_H

#include <stdio.h>

/* One field, which a spreadsheet will not take for a formula. */
void write_csv_text(FILE *file, const char *text);

/* In these two, what is not UTF-8 becomes U+FFFD. The first adds the quotation marks. */
void write_json_text(FILE *file, const char *text);
void write_xml_text(FILE *file, const char *text);

#endif
