/* Declares the arguments that arrive on the stack as one structure, `rest`, which lies in the same
 * place. A function that ends by passing it on then just jumps, where the compiler would otherwise
 * load and store every one of them: that halves the time added to a forwarded call. Where the
 * calling convention does not allow this, there is no such structure. */
#ifndef GENERATOR_BUNDLE_H
#define GENERATOR_BUNDLE_H

#include "generator/signature.h"

/* The structure's definition, which the rest need. */
void emit_bundle(const struct signature *signature);

/* The head of a private function, such as `stem`_dgemm. */
void emit_bundled_helper(const struct signature *signature, const char *stem);

/* The head of an exported one, after a declaration that gives it the usual symbol. */
void emit_bundled_head(const struct signature *signature);

/* A declaration that exports that function under the symbol of `other` too. */
void emit_bundled_alias(const struct signature *signature, const struct signature *other);

/* Inside that function: its arguments one by one, for an ordinary call. */
void emit_unbundled_names(const struct signature *signature);

/* Inside it: a call of `function`, described by `callee`, with the same arguments. If its integers
 * are narrower, it reads the low halves of those in memory. */
void emit_jump(const struct signature *signature, const struct signature *callee,
               const char *function);

#endif
