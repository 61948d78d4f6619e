/* Writes indented JSON. */
#include "cli/json.h"

#include "cli/escape.h"

#include <math.h>

static void begin_value(struct json *json, const char *key) {
    if (json->depth > 0)
        fprintf(json->file, "%s\n%*s", json->follows_value ? "," : "", 2 * json->depth, "");
    if (key) {
        write_json_text(json->file, key);
        fputs(": ", json->file);
    }
    json->follows_value = true;
}

void json_open(struct json *json, const char *key, char bracket) {
    begin_value(json, key);
    fputc(bracket, json->file);
    json->depth++;
    json->follows_value = false;
}

void json_close(struct json *json, char bracket) {
    json->depth--;
    if (json->follows_value)
        fprintf(json->file, "\n%*s", 2 * json->depth, "");
    fprintf(json->file, "%c%s", bracket, json->depth ? "" : "\n");
    json->follows_value = true;
}

void json_text(struct json *json, const char *key, const char *text) {
    begin_value(json, key);
    if (*text)
        write_json_text(json->file, text);
    else
        fputs("null", json->file);
}

void json_number(struct json *json, const char *key, double value) {
    begin_value(json, key);
    if (isfinite(value))
        fprintf(json->file, value == trunc(value) ? "%.0f" : "%.6g", value);
    else
        fputs("null", json->file);
}

void json_flag(struct json *json, const char *key, bool value) {
    begin_value(json, key);
    fputs(value ? "true" : "false", json->file);
}
