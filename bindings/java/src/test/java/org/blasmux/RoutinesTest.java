package org.blasmux;

import static org.blasmux.Problem.LENGTH;
import static org.blasmux.Problem.numbers;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Every routine in every form, on the back end that the environment names. On a device, the first
 * call of a kind works on copies and the later ones on pinned arrays, so both are covered.
 */
class RoutinesTest {
    private static final Blas BLAS = Blas.getInstance();
    private static final int SEEDS = Integer.getInteger("seeds", 4);

    private static Stream<DynamicTest> forEachRoutine(Consumer<Problem[]> check) {
        return Problem.routines().map(routine -> DynamicTest.dynamicTest(routine, () -> {
            for (int seed = 0; seed < SEEDS; seed++) {
                check.accept(new Problem[] {new Problem(routine, seed), new Problem(routine, seed)});
            }
        }));
    }

    @TestFactory
    Stream<DynamicTest> arraysGiveWhatFortranGives() {
        return forEachRoutine(pair -> {
            Object value = pair[0].call(BLAS, "arrays", Collections.emptyMap());
            compare(pair[1], value, name -> numbers(pair[0].values.get(name)));
        });
    }

    @TestFactory
    Stream<DynamicTest> offsetsMoveEachOperand() {
        return forEachRoutine(pair -> {
            Map<String, Object> changes = new HashMap<>();
            for (String name : pair[0].operands()) {
                Object array = pair[0].values.get(name);
                int offset = 1 + changes.size();
                changes.put(name, Array.newInstance(array.getClass().getComponentType(), offset + LENGTH));
                changes.put("offset" + name, offset);
                System.arraycopy(array, 0, changes.get(name), offset, LENGTH);
            }
            compare(pair[1], pair[0].call(BLAS, "offsets", changes), name -> {
                double[] all = numbers(changes.get(name));
                int offset = all.length - LENGTH;
                assertArrayEquals(new double[offset], Arrays.copyOf(all, offset));
                return Arrays.copyOfRange(all, offset, all.length);
            });
        });
    }

    /** With the lowest limit that is accepted and NaN behind it, a lax bounds check would show. */
    @TestFactory
    Stream<DynamicTest> buffersAreUsedFromPositionToLimit() {
        return forEachRoutine(pair -> {
            Map<String, Object> changes = new HashMap<>();
            Map<String, Integer> needs = new HashMap<>();
            for (String name : pair[0].operands()) {
                needs.put(name, need(pair[0], name));
                changes.put(name, bufferOf(pair[0].values.get(name), needs.get(name)));
            }
            compare(pair[1], pair[0].call(BLAS, "buffers", changes), name -> {
                Buffer buffer = (Buffer) changes.get(name);
                assertEquals(1, buffer.position());
                buffer.limit(buffer.capacity());
                double[] contents = numbers(pair[0].values.get(name));
                for (int i = 0; i < LENGTH; i++) {
                    double found = buffer instanceof FloatBuffer
                            ? ((FloatBuffer) buffer).get(1 + i) : ((DoubleBuffer) buffer).get(1 + i);
                    assertEquals(i >= needs.get(name), Double.isNaN(found), name + "[" + i + "]");
                    contents[i] = i < needs.get(name) ? found : contents[i];
                }
                return contents;
            });
        });
    }

    @Test
    void aProductRunsOnTheNamedBackEnd() {
        float[] a = {1, 2, 3, 4};
        float[] c = new float[4];
        BLAS.sgemm("no transpose", " n ", 2, 2, 2, 1, a, 2, a, 2, 0, c, 2);
        assertArrayEquals(new float[] {7, 10, 15, 22}, c);
        String named = System.getenv("BLASMUX_BACKEND");
        assertEquals(named.isEmpty() ? "small" : named, Blasmux.lastCall().get().backend);
    }

    /** The largest of the demands that the exceptions make of an operand. */
    private static int need(Problem problem, String name) {
        for (int need = 0; ; ) {
            Problem trial = new Problem(problem.routine, 0);
            problem.values.forEach((key, value) -> {
                if (!value.getClass().isArray()) {
                    trial.values.put(key, value);
                }
            });
            Object array = Array.newInstance(trial.values.get(name).getClass().getComponentType(), need);
            try {
                trial.call(BLAS, "arrays", Collections.singletonMap(name, array));
                return need;
            } catch (IndexOutOfBoundsException e) {
                Expect.mentions(e.getMessage(), ": " + name + " needs ");
                need = Integer.parseInt(e.getMessage().split(" ")[3]);
            }
        }
    }

    private static Buffer bufferOf(Object array, int count) {
        boolean isSingle = array instanceof float[];
        ByteBuffer bytes = ByteBuffer.allocateDirect((1 + LENGTH) * (isSingle ? 4 : 8))
                .order(ByteOrder.nativeOrder());
        Buffer buffer = isSingle ? bytes.asFloatBuffer() : bytes.asDoubleBuffer();
        for (int i = -1; i < LENGTH; i++) {
            double value = i >= 0 && i < count ? Array.getDouble(array, i) : Double.NaN;
            if (isSingle) {
                bytes.putFloat((float) value);
            } else {
                bytes.putDouble(value);
            }
        }
        return buffer.position(1).limit(1 + count);
    }

    private interface Outcome {
        double[] of(String operand);
    }

    private static void compare(Problem twin, Object value, Outcome outcome) {
        twin.assertClose(FortranOracle.solve(twin), numbers(value), "value");
        for (String name : twin.operands()) {
            twin.assertClose(numbers(twin.values.get(name)), outcome.of(name), name);
        }
    }
}
