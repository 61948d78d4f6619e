package org.blasmux;

import static org.blasmux.Arguments.given;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntBiFunction;

/**
 * The program's own kernel, built for one device. The global size is rounded up to whole work
 * groups, so it must test its bounds: a kernel that strays can crash the JVM.
 */
public final class Kernel extends Resource {
    /** The arguments as they were set, and the way from C into the Java function. */
    private static final class Launcher implements DeviceCore.CpuFunction {
        final KernelSource.CpuKernel function;
        /** Each is a DeviceBuffer, or a scalar's bytes. */
        final SortedMap<Integer, Object> arguments = new TreeMap<>();
        Throwable failure;

        Launcher(KernelSource source) {
            function = given(source, "source").cpu;
        }

        @Override
        public void invoke(Pointer size, Pointer addresses) {
            try {
                ByteBuffer[] views = new ByteBuffer[arguments.size()];
                arguments.forEach((index, value) -> views[index] =
                        viewOf(addresses.getPointer((long) index * Native.POINTER_SIZE), value));
                function.run(size.getLongArray(0, 3), views);
            } catch (RuntimeException | Error e) {
                failure = e;
            }
        }

        private static ByteBuffer viewOf(Pointer address, Object value) {
            long bytes = value instanceof byte[]
                    ? ((byte[]) value).length : ((DeviceBuffer<?, ?>) value).bytes();
            Arguments.require(bytes <= Integer.MAX_VALUE, "a buffer", " is too large for a ByteBuffer");
            return address.getByteBuffer(0, bytes).order(ByteOrder.nativeOrder());
        }

        /** JNA would only log it. */
        void rethrow() {
            Throwable thrown = failure;
            failure = null;
            if (thrown instanceof Error) {
                throw (Error) thrown;
            }
            if (thrown != null) {
                throw (RuntimeException) thrown;
            }
        }
    }

    private final Launcher launcher;

    /**
     * Builds a kernel.
     *
     * @throws IllegalArgumentException with the compiler's log, if the text does not compile
     */
    public Kernel(Device device, KernelSource source) {
        this(device, source, new Launcher(source));
    }

    private Kernel(Device device, KernelSource source, Launcher launcher) {
        super(device, (parent, made) ->
                Loader.core().blasmux_kernel_create(parent, nativeSource(source, launcher), made),
                Loader.core()::blasmux_kernel_destroy);
        this.launcher = launcher;
    }

    /** Sets an argument, which keeps its value from run to run. It arrives as a pointer. */
    public synchronized Kernel setBuffer(int index, DeviceBuffer<?, ?> buffer) {
        try (Use use = new Use()) {
            Core.check(Loader.core().blasmux_kernel_set_buffer(
                    use.of(this, "kernel"), index, use.of(buffer, "buffer")));
        }
        launcher.arguments.put(index, buffer);
        return this;
    }

    /** Sets an argument of any type, such as a structure, from its bytes. */
    public synchronized Kernel setBytes(int index, byte[] value) {
        try (Use use = new Use()) {
            Core.check(Loader.core().blasmux_kernel_set_scalar(
                    use.of(this, "kernel"), index, given(value, "value"), value.length));
        }
        launcher.arguments.put(index, value);
        return this;
    }

    /** Sets a 32-bit integer argument. */
    public Kernel setInt(int index, int value) {
        return setBytes(index, roomFor(Integer.BYTES).putInt(value).array());
    }

    /** Sets a 64-bit integer argument. */
    public Kernel setLong(int index, long value) {
        return setBytes(index, roomFor(Long.BYTES).putLong(value).array());
    }

    /** Sets a float argument. */
    public Kernel setFloat(int index, float value) {
        return setInt(index, Float.floatToRawIntBits(value));
    }

    /** Sets a double argument. */
    public Kernel setDouble(int index, double value) {
        return setLong(index, Double.doubleToRawLongBits(value));
    }

    /** Queues a run over 1 to 3 dimensions, in work groups of the device's choice. */
    public void run(Queue queue, long... globalSize) {
        run(queue, globalSize, null, false);
    }

    /** Queues a run, and may wait for it. A size of 0 does nothing. The group size may be null. */
    public void run(Queue queue, long[] globalSize, long[] groupSize, boolean wait) {
        launch(queue, globalSize, groupSize, (on, kernel) -> Loader.core().blasmux_kernel_run(
                on, kernel, globalSize.length, globalSize, groupSize, (byte) (wait ? 1 : 0)));
    }

    /** Runs, waits, and returns the kernel's seconds on the device. */
    public double profile(Queue queue, long[] globalSize, long[] groupSize) {
        double[] seconds = {0};
        launch(queue, globalSize, groupSize, (on, kernel) -> Loader.core().blasmux_kernel_profile(
                on, kernel, globalSize.length, globalSize, groupSize, seconds));
        return seconds[0];
    }

    /** The most work items in one work group. */
    public long largestGroup() {
        return describe()[0];
    }

    /** The multiple of which a work group's size should be. */
    public long preferredMultiple() {
        return describe()[1];
    }

    /** The bytes of local memory that the kernel declares. */
    public long localMemory() {
        return describe()[2];
    }

    private long[] describe() {
        long[] info = new long[3];
        try (Use use = new Use()) {
            Core.check(Loader.core().blasmux_kernel_describe(use.of(this, "kernel"), info));
        }
        return info;
    }

    private synchronized void launch(Queue queue, long[] globalSize, long[] groupSize,
            ToIntBiFunction<Pointer, Pointer> function) {
        int dimensions = given(globalSize, "globalSize").length;
        Arguments.require(groupSize == null || groupSize.length == dimensions, "groupSize",
                " does not have the dimensions of globalSize");
        try (Use use = new Use()) {
            Pointer kernel = use.of(this, "kernel");
            launcher.arguments.forEach((index, value) -> {
                if (value instanceof Resource) {
                    use.of((Resource) value, "argument " + index);
                }
            });
            int status = function.applyAsInt(use.of(queue, "queue"), kernel);
            launcher.rethrow();
            Core.check(status);
        }
    }

    private static ByteBuffer roomFor(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    }

    private static DeviceCore.Source nativeSource(KernelSource source, Launcher launcher) {
        DeviceCore.Source text = new DeviceCore.Source();
        text.name = source.name;
        text.opencl = source.opencl;
        text.openclOptions = source.openclOptions;
        text.cuda = source.cuda;
        text.cudaOptions = source.cudaOptions;
        text.cpu = launcher.function != null ? launcher : null;
        return text;
    }
}
