# R's products and factorisations, and the examples from its manual, which assert their own results.
set.seed(1)
a <- matrix(rnorm(150 * 120), 150)
z <- a[1:120, ] + 1i * a[31:150, ]
s <- crossprod(a)
results <- list(
  product = a %*% t(a[1:70, ]), crossprod = s, tcrossprod = tcrossprod(a), complex = z %*% z,
  solve = solve(s, t(a)), complex_solve = solve(z), chol = chol(s),
  backsolve = backsolve(chol(s), s), qr = qr.R(qr(a, LAPACK = TRUE)), eigen = eigen(s)$values,
  svd = svd(a)$d, lm = coef(lm(a[, 1] ~ a[, -1]))
)
for (topic in c("matmult", "crossprod", "solve", "chol", "chol2inv", "backsolve", "qr", "svd",
                "eigen", "kappa", "det")) {
  capture.output(example(topic, character.only = TRUE, local = TRUE, echo = FALSE))
}
for (name in names(results)) cat(name, format(sum(abs(results[[name]])), digits = 9), "\n")
