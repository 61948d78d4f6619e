/* The build-time generator of the core: the sections that its templates may name. */
#include "generator/sections.h"
#include "generator/template.h"

static const struct section SECTIONS[] = {
    {"@routine_constants@\n", emit_routine_constants},
    {"@traits@\n", emit_traits},
    {"@rules@\n", emit_rules},
    {"@rule_table@\n", emit_rule_table},
    {"@fortran_prototypes@\n", emit_fortran_prototypes},
    {"@cblas_prototypes@\n", emit_cblas_prototypes},
    {"@fortran_entries@\n", emit_fortran_entries},
    {"@cblas_entries@\n", emit_cblas_entries},
    {"@buffer_prototypes@\n", emit_buffer_prototypes},
    {"@buffer_entries@\n", emit_buffer_entries},
    {"@invokers@\n", emit_invokers},
    {"@descriptions@\n", emit_descriptions},
    {"@library_calls@\n", emit_library_calls},
    {"@library_table@\n", emit_library_table},
    {"@wide_prototypes@\n", emit_wide_prototypes},
    {"@fortran64_entries@\n", emit_fortran64_entries},
    {"@cblas64_entries@\n", emit_cblas64_entries},
    {"@wide_forwarders@\n", emit_wide_forwarders},
    {"@shim_entries@\n", emit_shim_entries},
    {"@shim_siblings@\n", emit_shim_siblings},
};

int main(int argc, char **argv) {
    return fill_template(argc, argv, SECTIONS, sizeof SECTIONS / sizeof *SECTIONS);
}
