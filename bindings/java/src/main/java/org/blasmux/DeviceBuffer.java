package org.blasmux;

import static org.blasmux.Arguments.given;
import static org.blasmux.Arguments.require;

import com.sun.jna.Pointer;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.function.Function;

/**
 * Elements of one type on a device. The contents start undefined.
 *
 * <p>Sizes, increments, leading dimensions and offsets into the buffer count its own elements, so a
 * complex number counts once; {@code offsethost} is a plain index into the array. Increments are at
 * least 1. A matrix is {@code columns} runs of {@code rows} elements.
 *
 * <p>A transfer with an array waits. One with a direct buffer starts at its position, and without
 * {@code wait} the buffer must be left alone until the queue has finished.
 *
 * <p>Each type has a second constructor that wraps the program's own CUDA pointer, {@code cl_mem}
 * or host address, which must outlive the wrapper. A handle that is not valid can crash the JVM.
 *
 * @param <A> the array that holds such elements on the host
 * @param <B> the direct buffer that does
 */
public abstract class DeviceBuffer<A, B extends Buffer> extends Resource {
    /** One of Java's primitive types. */
    private static final class Type<B> {
        static final Type<ByteBuffer> BYTE = new Type<>(byte[].class, ByteBuffer.class, Byte.BYTES,
                bytes -> ByteOrder.nativeOrder());
        static final Type<IntBuffer> INT =
                new Type<>(int[].class, IntBuffer.class, Integer.BYTES, IntBuffer::order);
        static final Type<LongBuffer> LONG =
                new Type<>(long[].class, LongBuffer.class, Long.BYTES, LongBuffer::order);
        static final Type<FloatBuffer> FLOAT =
                new Type<>(float[].class, FloatBuffer.class, Float.BYTES, FloatBuffer::order);
        static final Type<DoubleBuffer> DOUBLE =
                new Type<>(double[].class, DoubleBuffer.class, Double.BYTES, DoubleBuffer::order);

        final Class<?> array;
        final Class<B> direct;
        final int size;
        final Function<B, ByteOrder> order;

        Type(Class<?> array, Class<B> direct, int size, Function<B, ByteOrder> order) {
            this.array = array;
            this.direct = direct;
            this.size = size;
            this.order = order;
        }

        /** The JVM's letter for it. */
        byte letter() {
            return (byte) array.getName().charAt(1);
        }
    }

    /** Which way a transfer goes, and which elements it moves. A vector has one row. */
    private static final class Route {
        final boolean isUpload;
        final boolean isVector;
        final int rows;
        final int columns;
        final int hostStride;
        final long offset;
        final long stride;

        Route(boolean isUpload, int n, int hostInc, long offset, long inc) {
            this(isUpload, true, 1, n, hostInc, offset, inc);
        }

        Route(boolean isUpload, boolean isVector, int rows, int columns, int hostStride, long offset,
                long stride) {
            this.isUpload = isUpload;
            this.isVector = isVector;
            this.rows = rows;
            this.columns = columns;
            this.hostStride = hostStride;
            this.offset = offset;
            this.stride = stride;
        }
    }

    private final Type<B> type;
    /** How many of Java's elements make one of ours. */
    private final int each;
    private final long length;

    private DeviceBuffer(Device device, Type<B> type, int each, Long nativeHandle, long length) {
        super(device, (parent, made) -> {
            long size = (long) type.size * each;
            require(length >= 0 && length <= Long.MAX_VALUE / size, "length", " cannot be " + length);
            return nativeHandle == null
                    ? Loader.core().blasmux_buffer_create(parent, length * size, made)
                    : Loader.core().blasmux_buffer_wrap(
                            parent, new Pointer(nativeHandle), length * size, made);
        }, Loader.core()::blasmux_buffer_destroy);
        this.type = type;
        this.each = each;
        this.length = length;
    }

    /** The number of elements. */
    public long length() {
        return length;
    }

    /** The CUDA pointer, the {@code cl_mem} or the host address. */
    public long nativeHandle() {
        try (Use use = new Use()) {
            return Pointer.nativeValue(Loader.core().blasmux_buffer_native(use.of(this, "buffer")));
        }
    }

    /** Copies a whole array to the start of the buffer. */
    public void upload(Queue queue, A host) {
        uploadVector(queue, elementsIn(host), host, 0, 1, 0, 1);
    }

    /** Fills a whole array from the start of the buffer. */
    public void download(Queue queue, A host) {
        downloadVector(queue, elementsIn(host), 0, 1, host, 0, 1);
    }

    /** Copies {@code n} elements from an array. */
    public void uploadVector(Queue queue, int n, A host, int offsethost, int hostInc, long offset,
            long inc) {
        withArray(queue, new Route(true, n, hostInc, offset, inc), host, offsethost);
    }

    /** Copies {@code n} elements to an array. */
    public void downloadVector(Queue queue, int n, long offset, long inc, A host, int offsethost,
            int hostInc) {
        withArray(queue, new Route(false, n, hostInc, offset, inc), host, offsethost);
    }

    /** Copies a matrix from an array. */
    public void uploadMatrix(Queue queue, int rows, int columns, A host, int offsethost, int hostLd,
            long offset, long ld) {
        withArray(queue, new Route(true, false, rows, columns, hostLd, offset, ld), host, offsethost);
    }

    /** Copies a matrix to an array. */
    public void downloadMatrix(Queue queue, int rows, int columns, long offset, long ld, A host,
            int offsethost, int hostLd) {
        withArray(queue, new Route(false, false, rows, columns, hostLd, offset, ld), host, offsethost);
    }

    /** Copies {@code n} elements from a direct buffer. */
    public void uploadVector(Queue queue, int n, B host, int hostInc, long offset, long inc,
            boolean wait) {
        withBuffer(queue, new Route(true, n, hostInc, offset, inc), host, wait);
    }

    /** Copies {@code n} elements to a direct buffer. */
    public void downloadVector(Queue queue, int n, long offset, long inc, B host, int hostInc,
            boolean wait) {
        withBuffer(queue, new Route(false, n, hostInc, offset, inc), host, wait);
    }

    /** Copies a matrix from a direct buffer. */
    public void uploadMatrix(Queue queue, int rows, int columns, B host, int hostLd, long offset,
            long ld, boolean wait) {
        withBuffer(queue, new Route(true, false, rows, columns, hostLd, offset, ld), host, wait);
    }

    /** Copies a matrix to a direct buffer. */
    public void downloadMatrix(Queue queue, int rows, int columns, long offset, long ld, B host,
            int hostLd, boolean wait) {
        withBuffer(queue, new Route(false, false, rows, columns, hostLd, offset, ld), host, wait);
    }

    long bytes() {
        return length * type.size * each;
    }

    /** Generics do not bind a caller that uses reflection, as MATLAB does. */
    private static <T> T ofType(T host, Class<?> wanted) {
        if (!wanted.isInstance(given(host, "host"))) {
            throw new IllegalArgumentException("host is not a " + wanted.getSimpleName());
        }
        return host;
    }

    private int elementsIn(A host) {
        int count = Array.getLength(ofType(host, type.array));
        require(count % each == 0, "host", " has an odd length, but holds complex numbers");
        return count / each;
    }

    private void withArray(Queue queue, Route route, A host, int offsethost) {
        transfer(queue, route, host, offsethost, Array.getLength(ofType(host, type.array)), true);
    }

    private void withBuffer(Queue queue, Route route, B host, boolean wait) {
        Arguments.requireNative(ofType(host, type.direct).isDirect(), type.order.apply(host), "host");
        require(route.isUpload || !host.isReadOnly(), "host", " is read-only");
        Runnable transfer = () -> transfer(queue, route, host, host.position(), host.limit(), wait);
        if (wait) {
            transfer.run();
        } else {
            given(queue, "queue").startTransfer(host, transfer);
        }
    }

    private void transfer(Queue queue, Route route, Object host, int start, int end, boolean wait) {
        try (Use use = new Use()) {
            HostCalls.transfer(Pointer.nativeValue(use.of(queue, "queue")), route.isUpload,
                    route.isVector, wait, type.letter(), each, route.rows, route.columns,
                    host instanceof Buffer, host, start, end, route.hostStride,
                    Pointer.nativeValue(use.of(this, "buffer")), route.offset, route.stride);
        }
    }

    /** Single-precision reals. */
    public static final class Floats extends DeviceBuffer<float[], FloatBuffer> {
        /** Allocates {@code length} elements. */
        public Floats(Device device, long length) {
            super(device, Type.FLOAT, 1, null, length);
        }

        /** Wraps the program's own memory. */
        public Floats(Device device, long nativeHandle, long length) {
            super(device, Type.FLOAT, 1, nativeHandle, length);
        }
    }

    /** Double-precision reals. */
    public static final class Doubles extends DeviceBuffer<double[], DoubleBuffer> {
        /** Allocates {@code length} elements. */
        public Doubles(Device device, long length) {
            super(device, Type.DOUBLE, 1, null, length);
        }

        /** Wraps the program's own memory. */
        public Doubles(Device device, long nativeHandle, long length) {
            super(device, Type.DOUBLE, 1, nativeHandle, length);
        }
    }

    /** Pairs of floats, the real part first. */
    public static final class ComplexFloats extends DeviceBuffer<float[], FloatBuffer> {
        /** Allocates {@code length} elements. */
        public ComplexFloats(Device device, long length) {
            super(device, Type.FLOAT, 2, null, length);
        }

        /** Wraps the program's own memory. */
        public ComplexFloats(Device device, long nativeHandle, long length) {
            super(device, Type.FLOAT, 2, nativeHandle, length);
        }
    }

    /** Pairs of doubles, the real part first. */
    public static final class ComplexDoubles extends DeviceBuffer<double[], DoubleBuffer> {
        /** Allocates {@code length} elements. */
        public ComplexDoubles(Device device, long length) {
            super(device, Type.DOUBLE, 2, null, length);
        }

        /** Wraps the program's own memory. */
        public ComplexDoubles(Device device, long nativeHandle, long length) {
            super(device, Type.DOUBLE, 2, nativeHandle, length);
        }
    }

    /** 64-bit integers, for the value of {@code i?amax} and for kernels. */
    public static final class Longs extends DeviceBuffer<long[], LongBuffer> {
        /** Allocates {@code length} elements. */
        public Longs(Device device, long length) {
            super(device, Type.LONG, 1, null, length);
        }

        /** Wraps the program's own memory. */
        public Longs(Device device, long nativeHandle, long length) {
            super(device, Type.LONG, 1, nativeHandle, length);
        }
    }

    /** 32-bit integers, for kernels. */
    public static final class Ints extends DeviceBuffer<int[], IntBuffer> {
        /** Allocates {@code length} elements. */
        public Ints(Device device, long length) {
            super(device, Type.INT, 1, null, length);
        }

        /** Wraps the program's own memory. */
        public Ints(Device device, long nativeHandle, long length) {
            super(device, Type.INT, 1, nativeHandle, length);
        }
    }

    /** Bytes, for kernels. */
    public static final class Bytes extends DeviceBuffer<byte[], ByteBuffer> {
        /** Allocates {@code length} elements. */
        public Bytes(Device device, long length) {
            super(device, Type.BYTE, 1, null, length);
        }

        /** Wraps the program's own memory. */
        public Bytes(Device device, long nativeHandle, long length) {
            super(device, Type.BYTE, 1, nativeHandle, length);
        }
    }
}
