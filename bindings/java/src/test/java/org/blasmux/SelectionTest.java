package org.blasmux;

import static org.blasmux.Expect.mentions;
import static org.blasmux.Expect.thrown;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Asking, forcing and demanding. */
class SelectionTest {
    private static CallReport multiply() {
        double[] c = {0};
        Blas.getInstance().dgemm("N", "N", 1, 1, 1, 1, new double[] {2}, 1, new double[] {3}, 1, 0, c, 1);
        assertEquals(6, c[0]);
        return Blasmux.lastCall().get();
    }

    @AfterEach
    void restore() {
        Blasmux.force("auto");
        Blasmux.forceInThisThread(null);
    }

    @Test
    void theLastCallSaysWhereAndWhy() {
        assertEquals("dgemm on small: too small for any device", multiply().toString());
        Blasmux.force(" TestDevice ");
        assertEquals("testdevice", multiply().backend);
        assertEquals("named", multiply().reason);
        assertFalse(CompletableFuture.supplyAsync(Blasmux::lastCall, task -> new Thread(task).start())
                .join().isPresent());
    }

    @Test
    void aThreadMayNameItsOwnBackEnd() {
        Blasmux.forceInThisThread("testdevice");
        assertEquals("testdevice", multiply().backend);
        assertEquals("small", CompletableFuture.supplyAsync(SelectionTest::multiply).join().backend);
    }

    @Test
    void anUnusableBackEndFallsBackWhenForcedAndThrowsWhenDemanded() {
        Blasmux.set("device", "5");
        try {
            Blasmux.force("testdevice");
            assertEquals("no-device", multiply().reason);
            Blasmux.demand("testdevice");
            BlasmuxException refusal =
                    thrown(BlasmuxException.class, "dgemm cannot run on testdevice", SelectionTest::multiply);
            assertEquals(BlasmuxException.Kind.UNAVAILABLE, refusal.kind());
            mentions(refusal.getMessage(), Blasmux.backend("testdevice").problem);
        } finally {
            Blasmux.set("device", null);
        }
    }

    @Test
    void unknownNamesListTheValidOnes() {
        thrown(IllegalArgumentException.class, "openblas", () -> Blasmux.demand("cuda"));
        thrown(IllegalArgumentException.class, "openblas", () -> Blasmux.backend("cuda"));
        thrown(IllegalArgumentException.class, "BLASMUX_LOG", () -> Blasmux.set("lag", "calls"));
        thrown(NullPointerException.class, "backend", () -> Blasmux.force(null));
    }

    @Test
    void platformsAndDevicesAreListed() {
        BackendInfo backend = Blasmux.backend("testdevice");
        DeviceInfo device = backend.devices.get(backend.selectedDevice);
        assertTrue(backend.usable && device.hasDouble && !backend.isCpu);
        assertEquals(1L << 30, device.memory);
        assertEquals(DeviceInfo.Kind.GPU, device.kind);
        assertEquals(1, backend.platforms().size());
        assertTrue(Blasmux.backend("openblas").isCpu);
    }

    @Test
    void aCallCanBeExplainedWithoutRunningIt() {
        Explanation explanation = Blasmux.explain("dgemm", 8, 8, 8);
        assertEquals("small", explanation.choice.reason);
        assertTrue(explanation.predictions.stream().anyMatch(
                each -> each.backend.equals("openblas") && each.usable && each.seconds > 0));
        thrown(IllegalArgumentException.class, "dgemv", () -> Blasmux.explain("dgemv", 8, 8));
    }
}
