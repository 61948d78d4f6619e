package org.blasmux;

import java.nio.ByteBuffer;

/**
 * A kernel in up to three languages. A device uses the text in its own, and otherwise the Java
 * function, on host copies of the buffers unless it is the CPU.
 */
public final class KernelSource {
    /** Does a whole launch in Java. It must not use the queue, or keep the buffers. */
    public interface CpuKernel {
        /**
         * The size has three dimensions, with 1 in those not used. Each argument is a buffer's
         * contents or a scalar's value, in native byte order.
         */
        void run(long[] size, ByteBuffer[] arguments);
    }

    final String name;
    String opencl;
    String openclOptions;
    String cuda;
    String cudaOptions;
    CpuKernel cpu;

    /** Takes the name of the {@code __kernel} or {@code __global__} function. */
    public KernelSource(String name) {
        this.name = Arguments.given(name, "name");
    }

    /** Adds OpenCL C. The compiler's options may be null. */
    public KernelSource opencl(String text, String options) {
        opencl = Arguments.given(text, "text");
        openclOptions = options;
        return this;
    }

    /** Adds CUDA C. NVRTC's options are separated by spaces, and may be null. */
    public KernelSource cuda(String text, String options) {
        cuda = Arguments.given(text, "text");
        cudaOptions = options;
        return this;
    }

    /** Adds the Java function. What it throws comes out of {@link Kernel#run}. */
    public KernelSource cpu(CpuKernel function) {
        cpu = Arguments.given(function, "function");
        return this;
    }
}
