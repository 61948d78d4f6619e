/**
 * One BLAS for the CPU, CUDA and OpenCL. {@link org.blasmux.Blas} computes on arrays and direct
 * buffers, {@link org.blasmux.Device} keeps data on a GPU across calls, and {@link
 * org.blasmux.Blasmux} says where calls run and why.
 */
package org.blasmux;
