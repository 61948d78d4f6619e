package org.blasmux;

import static org.blasmux.Expect.thrown;
import static org.blasmux.Problem.numbers;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Array;
import java.lang.reflect.Parameter;
import java.nio.FloatBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The device interface, on the back end that the environment names. */
class DeviceTest {
    private final Device device = Device.best();
    private final Queue queue = new Queue(device);

    @AfterEach
    void closeAll() {
        device.close();
    }

    private DeviceBuffer.Floats floats(float... contents) {
        DeviceBuffer.Floats buffer = new DeviceBuffer.Floats(device, contents.length);
        buffer.upload(queue, contents);
        return buffer;
    }

    private void assertHolds(DeviceBuffer.Floats buffer, float... expected) {
        float[] found = new float[expected.length];
        buffer.download(queue, found);
        assertArrayEquals(expected, found);
    }

    private static KernelSource shift() {
        return new KernelSource("shift")
                .opencl("__kernel void shift(int n, float by, __global float *x) {"
                        + " int i = get_global_id(0); if (i < n) x[i] += TIMES * by; }", "-DTIMES=2")
                .cuda("extern \"C\" __global__ void shift(int n, float by, float *x) {"
                        + " int i = blockIdx.x * blockDim.x + threadIdx.x;"
                        + " if (i < n) x[i] += TIMES * by; }", "-DTIMES=2")
                .cpu((size, arguments) -> {
                    FloatBuffer x = arguments[2].asFloatBuffer();
                    for (int i = 0; i < size[0]; i++) {
                        x.put(i, x.get(i) + 2 * arguments[1].getFloat(0));
                    }
                });
    }

    @TestFactory
    Stream<DynamicTest> everyRoutineGivesWhatFortranGives() {
        return Problem.routines().filter(routine -> !routine.matches(".gemm(3m|t)"))
                .map(routine -> DynamicTest.dynamicTest(routine, () -> check(routine)));
    }

    @SuppressWarnings("unchecked")
    private void check(String routine) throws ReflectiveOperationException {
        Problem problem = new Problem(routine, 0);
        Map<String, Object> changes = new HashMap<>();
        changes.put("layout", problem.values.getOrDefault("layout", "column"));
        Map<String, Object> arrays = new HashMap<>();
        for (Parameter parameter : problem.method(DeviceBlas.class, "offsets").getParameters()) {
            String name = parameter.getName();
            if (DeviceBuffer.class.isAssignableFrom(parameter.getType())) {
                String type = parameter.getType().getSimpleName();
                int each = type.startsWith("Complex") ? 2 : 1;
                int length = name.equals("result") ? each : Problem.LENGTH;
                DeviceBuffer<Object, ?> buffer = (DeviceBuffer<Object, ?>) parameter.getType()
                        .getConstructor(Device.class, long.class).newInstance(device, length / each + 2);
                arrays.put(name, Array.newInstance(type.endsWith("Floats") ? float.class
                        : type.endsWith("Longs") ? long.class : double.class, length));
                buffer.uploadVector(queue, length / each,
                        problem.values.getOrDefault(name, arrays.get(name)), 0, 1, 2, 1);
                changes.put(name, buffer);
                changes.put("offset" + name, 2L);
            }
        }
        problem.call(queue.blas(), "offsets", changes);
        double[] value = FortranOracle.solve(problem);
        if (routine.startsWith("i")) {
            value[0]++;
        }
        arrays.forEach((name, array) -> {
            try (DeviceBuffer<Object, ?> buffer = (DeviceBuffer<Object, ?>) changes.get(name)) {
                buffer.downloadVector(queue, (int) buffer.length() - 2, 2, 1, array, 0, 1);
            }
            problem.assertClose(name.equals("result") ? value : numbers(problem.values.get(name)),
                    numbers(array), name);
        });
    }

    @Test
    void theBestDeviceIsTheNamedOneAndIsListed() {
        DeviceInfo info = device.info();
        assertEquals(System.getenv("BLASMUX_BACKEND"), info.backend);
        assertTrue(Device.list().stream().anyMatch(each -> each.name.equals(info.name)
                && each.index == info.index && each.memory == info.memory));
        thrown(IllegalArgumentException.class, "nothing", () -> Device.open("nothing"));
    }

    /** The first round works on copies, and the second on pinned arrays. */
    @Test
    void blocksOfMatricesTravelAlone() {
        for (int round = 0; round < 2; round++) {
            DeviceBuffer.Floats buffer = floats(0, 0, 0, 0, 0, 0, 0);
            buffer.uploadMatrix(queue, 2, 2, new float[] {9, 1, 2, 9, 9, 3, 4}, 1, 4, 2, 3);
            assertHolds(buffer, 0, 0, 1, 2, 0, 3, 4);
            float[] host = {8, 8, 8, 8, 8, 8};
            buffer.downloadMatrix(queue, 2, 2, 2, 3, host, 1, 3);
            assertArrayEquals(new float[] {8, 1, 2, 8, 3, 4}, host);
        }
    }

    @Test
    void largeArraysOfIntegersAndBytesComeBackWhole() {
        int[] numbers = IntStream.range(0, 1_500_000).toArray();
        DeviceBuffer.Ints ints = new DeviceBuffer.Ints(device, numbers.length);
        for (int round = 0; round < 2; round++) {
            int[] back = new int[numbers.length];
            ints.upload(queue, numbers);
            ints.download(queue, back);
            assertArrayEquals(numbers, back);
        }
        DeviceBuffer.Bytes bytes = new DeviceBuffer.Bytes(device, 3);
        byte[] back = new byte[3];
        bytes.upload(queue, new byte[] {1, 2, 3});
        bytes.download(queue, back);
        assertArrayEquals(new byte[] {1, 2, 3}, back);
    }

    @Test
    void pinnedMemoryTravelsWithoutWaitingAndOutlivesTheDevice() {
        FloatBuffer host = device.allocatePinned(8).asFloatBuffer().put(0, 1).put(1, 2);
        DeviceBuffer.Floats buffer = floats(0, 0, 0);
        Queue second = new Queue(device);
        queue.startTimer();
        buffer.uploadVector(queue, 2, host, 1, 1, 1, false);
        second.waitFor(queue);
        buffer.downloadVector(second, 2, 0, 1, host, 1, false);
        second.finish();
        assertTrue(second.isIdle() && queue.stopTimer() >= 0);
        device.close();
        assertArrayEquals(new float[] {0, 1}, new float[] {host.get(0), host.get(1)});
    }

    @Test
    void aKernelRunsInTheLanguageOfTheDevice() {
        DeviceBuffer.Floats x = floats(1, 2, 3);
        Kernel kernel = new Kernel(device, shift()).setInt(0, 3).setFloat(1, 5).setBuffer(2, x);
        kernel.run(queue, 3);
        kernel.run(queue, 0);
        assertTrue(kernel.profile(queue, new long[] {3}, null) >= 0);
        assertHolds(x, 21, 22, 23);
        assertTrue(kernel.largestGroup() >= kernel.preferredMultiple());
        thrown(IllegalArgumentException.class, "groupSize",
                () -> kernel.run(queue, new long[] {1, 1}, new long[] {1}, true));
        x.close();
        thrown(IllegalStateException.class, "argument 2 is closed", () -> kernel.run(queue, 3));
    }

    @Test
    void aKernelsFaultsReachTheCaller() {
        boolean compiles = device.info().backend.matches("cublas|clblast");
        thrown(IllegalArgumentException.class, compiles ? "undeclared_name" : "no cpu function",
                () -> new Kernel(device, new KernelSource("f")
                        .opencl("__kernel void f() { undeclared_name; }", null)
                        .cuda("extern \"C\" __global__ void f() { undeclared_name; }", null)));
        Kernel kernel = new Kernel(device, new KernelSource("f").cpu((size, arguments) -> {
            throw new ArithmeticException("from the kernel");
        }));
        thrown(ArithmeticException.class, "from the kernel", () -> kernel.run(queue, 1));
    }

    @Test
    void nativeHandlesCanBeWrapped() {
        DeviceBuffer.Floats owned = floats(1, 2);
        try (DeviceBuffer.Floats wrapper = new DeviceBuffer.Floats(device, owned.nativeHandle(), 2);
                Queue same = Queue.wrap(device, queue.nativeHandle())) {
            assertEquals(device, same.device());
            wrapper.upload(same, new float[] {3});
        }
        assertHolds(owned, 3, 2);
    }

    @Test
    @SuppressWarnings("unchecked")
    void badArgumentsAreNamed() {
        DeviceBuffer.Floats x = floats(1, 2);
        float[] host = new float[2];
        thrown(NullPointerException.class, "y is null", () -> queue.blas().saxpy(2, 1, x, 1, null, 1));
        thrown(IllegalArgumentException.class, "x needs 3", () -> queue.blas().sscal(3, 2, x, 1));
        thrown(IllegalArgumentException.class, "layout",
                () -> queue.blas().sger("?", 1, 1, 1, x, 1, x, 1, x, 1));
        thrown(IndexOutOfBoundsException.class, "host needs 3",
                () -> x.downloadVector(queue, 2, 0, 1, host, 0, 2));
        thrown(IllegalArgumentException.class, "host_inc",
                () -> x.downloadVector(queue, 2, 0, 1, host, 0, -1));
        thrown(IllegalArgumentException.class, "offset",
                () -> x.uploadVector(queue, 2, host, 0, 1, Long.MAX_VALUE, 1));
        thrown(IllegalArgumentException.class, "host is not a float[]",
                () -> ((DeviceBuffer<Object, ?>) (Object) x).upload(queue, new byte[2]));
        thrown(IllegalArgumentException.class, "length", () -> new DeviceBuffer.Floats(device, -1));
        assertEquals(BlasmuxException.Kind.NO_MEMORY, thrown(BlasmuxException.class, "bytes",
                () -> new DeviceBuffer.Floats(device, 1L << 60)).kind());
        assertHolds(x, 1, 2);
    }

    @Test
    void useAfterCloseThrowsAndClosingTwiceIsHarmless() {
        DeviceBuffer.Floats closed = floats(1);
        DeviceBuffer.Floats orphan = floats(1);
        Kernel kernel = new Kernel(device, new KernelSource("f").cpu((size, arguments) -> {}));
        closed.close();
        closed.close();
        thrown(IllegalStateException.class, "x is closed", () -> queue.blas().sscal(1, 2, closed, 1));
        device.close();
        device.close();
        queue.close();
        thrown(IllegalStateException.class, "queue is closed", queue::finish);
        thrown(IllegalStateException.class, "buffer is closed", orphan::nativeHandle);
        thrown(IllegalStateException.class, "kernel is closed", () -> kernel.setInt(0, 1));
        thrown(IllegalStateException.class, "device is closed", () -> new Queue(device));
    }

    @Test
    void closingUnderAnotherThreadsCallsIsSafe() throws InterruptedException {
        float[] host = new float[1 << 20];
        DeviceBuffer.Floats buffer = floats(host);
        CountDownLatch started = new CountDownLatch(1);
        CompletableFuture<?> user = CompletableFuture.runAsync(() -> {
            while (true) {
                started.countDown();
                buffer.upload(queue, host);
            }
        });
        started.await();
        device.close();
        thrown(CompletionException.class, "is closed", user::join);
    }
}
