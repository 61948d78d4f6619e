package org.blasmux;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;

/** What happens to arrays, to other threads and to the collector during a call. */
class PinningTest {
    private static final Blas BLAS = Blas.getInstance();
    private static final Executor NEW_THREAD = task -> new Thread(task).start();

    /** Places in struct testdevice_controls. */
    private static final int HOLD = 5;
    private static final int WAIT_UNTIL_HELD = 6;
    private static final int LET_GO = 7;

    static volatile Object garbage;

    private static void control(int place) {
        Function.getFunction(
                NativeLibrary.getInstance(System.getenv("BLASMUX_PLUGIN_PATH") + "/testdevice.so")
                        .getGlobalVariableAddress("testdevice_controls")
                        .getPointer((long) place * Native.POINTER_SIZE)).invoke(new Object[0]);
    }

    static void provokeCollection() {
        for (WeakReference<?> mark = new WeakReference<>(new Object()); mark.get() != null; ) {
            garbage = new byte[1 << 16];
        }
    }

    /** Collections meanwhile make some of the calls work on copies. */
    private static void addToBoth(int half, int secondOffset, int increment) {
        int rounds = 2000;
        double[] shared = new double[2 * half];
        double[] ones = new double[half];
        Arrays.fill(ones, 1);
        CompletableFuture<?> both = CompletableFuture.allOf(Arrays.stream(new int[] {0, secondOffset})
                .mapToObj(offset -> CompletableFuture.runAsync(() -> {
                    for (int round = 0; round < rounds; round++) {
                        BLAS.daxpy(half, 1, ones, 0, 1, shared, offset, increment);
                    }
                }, NEW_THREAD)).toArray(CompletableFuture<?>[]::new));
        while (!both.isDone()) {
            provokeCollection();
        }
        both.join();
        assertArrayEquals(new double[] {rounds}, Arrays.stream(shared).distinct().toArray());
    }

    @Test
    void twoThreadsOnSeparateHalvesLoseNothing() {
        addToBoth(10000, 10000, 1);
    }

    @Test
    void twoThreadsOnAlternateElementsLoseNothing() {
        addToBoth(1000, 1, 2);
    }

    /** The device stands still, as it would while compiling. The second call is expected to be as slow. */
    @Test
    void firstAndLongCallsLeaveTheCollectorFree() throws InterruptedException {
        for (int call = 0; call < 2; call++) {
            double[] c = {0};
            CompletableFuture<?> product = CompletableFuture.runAsync(() -> {
                Blasmux.forceInThisThread("testdevice");
                BLAS.dscal(1, 2, c, 1); // starts the device
                control(HOLD);
                BLAS.dsyrk("L", "T", 1, 2, 1, new double[] {3, 4}, 2, 0, c, 1);
            }, NEW_THREAD);
            control(WAIT_UNTIL_HELD);
            try {
                assertTimeoutPreemptively(Duration.ofSeconds(60), PinningTest::provokeCollection);
                Thread.sleep(call == 0 ? 1100 : 0);
            } finally {
                control(LET_GO);
            }
            product.join();
            assertEquals(25, c[0]);
        }
    }

    @Test
    void aSmallStackIsEnough() throws InterruptedException {
        int n = 300;
        double[] a = new double[n * n];
        double[] c = new double[n * n];
        Arrays.fill(a, 1);
        Thread thread = new Thread(null, () -> {
            BLAS.dgemm("N", "N", n, n, n, 1, a, n, a, n, 0, c, n);
            BLAS.dsyrk("L", "N", n, n, 1, a, n, 1, c, n);
            BLAS.dgemmtr("L", "N", "N", n, n, 1, a, n, a, n, 1, c, n);
        }, "small", 256 << 10);
        thread.start();
        thread.join();
        assertEquals(3 * n, c[0]);
    }
}
