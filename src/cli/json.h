/* Writes indented JSON. A key is NULL for the outermost value and for the items of an array. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include <stdbool.h>
#include <stdio.h>

/* Starts as all zeros but the file. */
struct json {
    FILE *file;
    int depth;
    bool follows_value;
};

/* `bracket` is one of {[ and then its partner. */
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);

/* An empty text, and a number that is not finite, are written as null. */
void json_text(struct json *json, const char *key, const char *text);
void json_number(struct json *json, const char *key, double value);
void json_flag(struct json *json, const char *key, bool value);

#endif
