/* The build-time generator of the Java binding: the sections that its templates may name. */
#include "generator/template.h"
#include "java.h"

static const struct section SECTIONS[] = {
    {"@public_methods@\n", emit_public_methods}, {"@native_methods@\n", emit_native_methods},
    {"@glue_functions@\n", emit_glue_functions}, {"@glue_table@\n", emit_glue_table},
    {"@wanted_names@\n", emit_wanted_names},     {"@exported_names@\n", emit_exported_names},
    {"@device_methods@\n", emit_device_methods}, {"@device_calls@\n", emit_device_calls},
};

int main(int argc, char **argv) {
    return fill_template(argc, argv, SECTIONS, sizeof SECTIONS / sizeof *SECTIONS);
}
