/* The pieces of code that the generator can put into a template. */
#ifndef GENERATOR_SECTIONS_H
#define GENERATOR_SECTIONS_H

/* rules.c */
void emit_routine_constants(void);
void emit_traits(void);
void emit_rules(void);
void emit_rule_table(void);

/* entries.c */
void emit_fortran_prototypes(void);
void emit_cblas_prototypes(void);
void emit_fortran_entries(void);
void emit_cblas_entries(void);
void emit_buffer_prototypes(void);
void emit_buffer_entries(void);

/* library_calls.c */
void emit_library_calls(void);
void emit_library_table(void);

void emit_invokers(void);
void emit_descriptions(void);

/* wide.c */
void emit_wide_prototypes(void);
void emit_fortran64_entries(void);
void emit_cblas64_entries(void);
void emit_wide_forwarders(void);

/* shim.c */
void emit_shim_entries(void);
void emit_shim_siblings(void);

#endif
