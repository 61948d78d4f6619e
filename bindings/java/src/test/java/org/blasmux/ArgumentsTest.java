package org.blasmux;

import static java.util.Collections.singletonMap;
import static org.blasmux.Expect.thrown;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Bad arguments are named, and none can crash the JVM. */
class ArgumentsTest {
    private static final Blas BLAS = Blas.getInstance();

    @TestFactory
    Stream<DynamicTest> eachBadArgumentIsNamedAndNothingIsWritten() {
        return Problem.routines().map(routine -> DynamicTest.dynamicTest(routine, () -> {
            Problem problem = new Problem(routine, 0);
            problem.values.forEach((name, value) -> spoil(problem, name, value));
            Problem fresh = new Problem(routine, 0);
            for (String name : problem.operands()) {
                assertArrayEquals(Problem.numbers(fresh.values.get(name)),
                        Problem.numbers(problem.values.get(name)));
            }
        }));
    }

    private static void spoil(Problem problem, String name, Object value) {
        if (!(value instanceof Number)) {
            thrown(NullPointerException.class, name + " is null",
                    () -> problem.call(BLAS, "arrays", singletonMap(name, null)));
        }
        if (value instanceof String) {
            for (String bad : new String[] {"", "X", "\u014e"}) {
                thrown(IllegalArgumentException.class, ": " + name + " ",
                        () -> problem.call(BLAS, "arrays", singletonMap(name, bad)));
            }
        } else if (name.startsWith("ld")) {
            thrown(IllegalArgumentException.class, ": " + name + " ",
                    () -> problem.call(BLAS, "arrays", singletonMap(name, 1)));
        } else if (value.getClass().isArray()) {
            for (int bad : new int[] {-1, Problem.LENGTH + 1, Integer.MIN_VALUE, Integer.MAX_VALUE}) {
                Map<String, Object> offsets = new HashMap<>();
                problem.operands().forEach(other -> offsets.put("offset" + other, 0));
                offsets.put("offset" + name, bad);
                thrown(IndexOutOfBoundsException.class, "offset" + name + " is " + bad,
                        () -> problem.call(BLAS, "offsets", offsets));
            }
        }
    }

    @Test
    void extremeSizesEitherWorkOrThrow() {
        int[] extremes = {Integer.MIN_VALUE, -65536, -1, 0, 1, 2, 65536, 1 << 30, Integer.MAX_VALUE};
        Random random = new Random(1);
        int[] refused = {0};
        Problem.routines().forEach(routine -> {
            Problem problem = new Problem(routine, 0);
            for (int round = 0; round < 100; round++) {
                Map<String, Object> changes = new HashMap<>();
                problem.values.forEach((name, value) -> {
                    if (value instanceof Integer && random.nextInt(3) == 0) {
                        changes.put(name, extremes[random.nextInt(extremes.length)]);
                    }
                });
                // With these, a huge count is valid and only slow.
                changes.entrySet().removeIf(entry -> entry.getKey().matches("inc.|stride.")
                        && entry.getValue().equals(0));
                try {
                    problem.call(BLAS, "arrays", changes);
                } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                    assertTrue(e.getMessage().startsWith(routine.replaceAll("3m$|(?<=gemmt)$", "")));
                    refused[0]++;
                }
            }
        });
        assertTrue(refused[0] > 5000, refused[0] + " were refused");
    }

    @Test
    void emptyCallsNeedNoElements() {
        double[] none = {};
        DoubleBuffer empty = direct(0).asDoubleBuffer();
        assertEquals(0, BLAS.ddot(0, none, 1, none, 1));
        assertEquals(0, BLAS.ddot(0, empty, 1, empty, 1));
        assertEquals(-1, BLAS.idamax(0, none, 1));
        assertEquals(Complex.ZERO, BLAS.zdotc(-1, none, 1, none, 1));
        BLAS.dgemm_batch_strided("N", "N", 2, 2, 2, 1, none, 2, 4, none, 2, 4, 0, none, 2, 4, 0);
        double[] c = {1, 2};
        BLAS.dgemm("N", "N", 2, 1, 0, 1, none, 2, none, 1, 2, c, 2);
        assertArrayEquals(new double[] {2, 4}, c);
        DoubleBuffer output = direct(8).asDoubleBuffer().put(0, 3);
        BLAS.dgemm("N", "N", 1, 1, 0, 1, empty, 1, empty, 1, 2, output, 1);
        assertEquals(6, output.get(0));
        assertEquals("trivial", Blasmux.lastCall().get().reason);
    }

    @Test
    void unsuitableBuffersAreNamed() {
        DoubleBuffer good = direct(32).asDoubleBuffer();
        ByteBuffer shifted = direct(33);
        ((Buffer) shifted).position(1);
        Map<String, DoubleBuffer> bad = new HashMap<>();
        bad.put("y is not a direct buffer", DoubleBuffer.allocate(4));
        bad.put("y is read-only", good.asReadOnlyBuffer());
        bad.put("y is not in native byte order", ByteBuffer.allocateDirect(32).asDoubleBuffer());
        bad.put("y is not aligned", shifted.slice().order(ByteOrder.nativeOrder()).asDoubleBuffer());
        bad.forEach((words, y) ->
                thrown(IllegalArgumentException.class, words, () -> BLAS.daxpy(4, 1, good, 1, y, 1)));
        thrown(IndexOutOfBoundsException.class, "x needs 5 elements from position 0, but its limit is 4",
                () -> BLAS.dscal(5, 2, good, 1));
        assertEquals(0, BLAS.dasum(4, good.asReadOnlyBuffer(), 1));
    }

    private static ByteBuffer direct(int bytes) {
        return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
    }
}
