package org.blasmux;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** The same routines while collections keep meeting a pinned array, so that they work on copies. */
class CopiedRoutinesTest extends RoutinesTest {
    private static volatile boolean isOver;
    private static CompletableFuture<?> disturbance;

    private static CompletableFuture<?> repeat(Runnable step) {
        return CompletableFuture.runAsync(() -> {
            while (!isOver) {
                step.run();
            }
        }, task -> new Thread(task).start());
    }

    @BeforeAll
    static void disturb() {
        double[] x = new double[100_000];
        disturbance = CompletableFuture.allOf(repeat(() -> Blas.getInstance().dnrm2(x.length, x, 1)),
                repeat(() -> {
                    PinningTest.provokeCollection();
                    LockSupport.parkNanos(30_000_000); // less than a suspension lasts
                }));
    }

    @AfterAll
    static void calm() {
        isOver = true;
        disturbance.join();
    }
}
