/* A BLAS whose daxpy does nothing. */
__attribute__((visibility("default"))) void daxpy_(void) {
}
