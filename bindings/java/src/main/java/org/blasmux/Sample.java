package org.blasmux;

import java.util.Collections;
import java.util.Locale;
import java.util.Random;

/** C = alpha A B + beta C in single precision, by a plain loop and on each back end. */
final class Sample {
    static final int DEFAULT_ORDER = 1000;
    /** The largest whose square fits in an array. */
    static final int LARGEST_ORDER = 46340;

    private static final float ALPHA = 0.3f;
    private static final float BETA = 0.7f;
    /** The loop stops after this many products, and its time is scaled up to the whole. */
    private static final double LOOP_PRODUCTS = 2e9;

    private final int n;
    private final float[] a;
    private final float[] b;
    private final float[] c;
    private final float[] result;
    private final int[] checkedColumns;
    private final double[][] expected;

    private Sample(int n) {
        this.n = n;
        Random random = new Random(0);
        a = matrix(random);
        b = matrix(random);
        c = matrix(random);
        result = new float[n * n];
        int count = (int) Math.max(Math.min(n, LOOP_PRODUCTS / n / n), 1);
        checkedColumns = new int[count];
        for (int i = 0; i < count; i++) {
            checkedColumns[i] = (int) ((long) i * (n - 1) / Math.max(count - 1, 1));
        }
        expected = new double[count][n];
    }

    /** Whether every back end that ran was right. */
    static boolean run(int n) {
        Blas blas = Blas.getInstance();
        Sample sample;
        try {
            sample = new Sample(n);
        } catch (OutOfMemoryError e) {
            System.err.println("blasmux: the heap is too small for N = " + n + ": raise -Xmx");
            return false;
        }
        System.out.printf("sgemm, %d x %d%n%-10s %12s %10s %10s%n", n, n, "", "ms", "GFLOP/s", "error");
        sample.runLoop();
        String named = System.getenv().getOrDefault("BLASMUX_BACKEND", "").trim();
        boolean isNamed = !named.isEmpty() && !named.equalsIgnoreCase("auto");
        boolean passed = true;
        int runs = 0;
        for (String name : isNamed ? Collections.singletonList(named) : Blasmux.backendNames()) {
            BackendInfo backend = Blasmux.backend(name);
            if (backend.usable) {
                passed &= sample.runOn(blas, backend.name);
                runs++;
            } else {
                System.out.printf("%-10s unusable: %s; %s%n", name, backend.problem, backend.remedy);
            }
        }
        passed &= runs > 0;
        System.out.println(passed ? "PASSED" : "FAILED");
        return passed;
    }

    private float[] matrix(Random random) {
        float[] matrix = new float[n * n];
        for (int i = 0; i < matrix.length; i++) {
            matrix[i] = random.nextFloat();
        }
        return matrix;
    }

    /** It sums in double, since a float loop has a larger error than the results that it judges. */
    private void runLoop() {
        long start = System.nanoTime();
        for (int index = 0; index < checkedColumns.length; index++) {
            int column = checkedColumns[index];
            double[] sums = expected[index];
            for (int term = 0; term < n; term++) {
                double factor = b[term + column * n];
                for (int row = 0; row < n; row++) {
                    sums[row] += a[row + term * n] * factor;
                }
            }
            for (int row = 0; row < n; row++) {
                sums[row] = ALPHA * sums[row] + (double) BETA * c[row + column * n];
            }
        }
        printTime("Java loop", (System.nanoTime() - start) * 1e-9 * n / checkedColumns.length);
        System.out.println(
                checkedColumns.length < n ? "  from " + checkedColumns.length + " columns" : "");
    }

    /** The first run also starts the device, so the best of three counts. */
    private boolean runOn(Blas blas, String backend) {
        Blasmux.demand(backend);
        double seconds = Double.POSITIVE_INFINITY;
        try {
            for (int run = 0; run < 3; run++) {
                System.arraycopy(c, 0, result, 0, c.length);
                long start = System.nanoTime();
                blas.sgemm("N", "N", n, n, n, ALPHA, a, n, b, n, BETA, result, n);
                seconds = Math.min(seconds, (System.nanoTime() - start) * 1e-9);
            }
        } catch (BlasmuxException e) {
            System.out.printf("%-10s failed: %s%n", backend, e.getMessage());
            return false;
        }
        double error = largestError();
        // All terms are positive, so this bounds the error of any order of summation.
        boolean isRight = error <= (n + 2) * Math.ulp(1f) / 2;
        printTime(Blasmux.lastCall().get().backend, seconds);
        System.out.printf(Locale.ROOT, " %10.1e%s%n", error, isRight ? "" : "  WRONG");
        return isRight;
    }

    private double largestError() {
        double largest = 0;
        for (int index = 0; index < checkedColumns.length; index++) {
            for (int row = 0; row < n; row++) {
                double ratio = result[row + checkedColumns[index] * n] / expected[index][row];
                largest = Math.max(largest, Math.abs(ratio - 1));
            }
        }
        return largest;
    }

    private void printTime(String label, double seconds) {
        System.out.printf(Locale.ROOT, "%-10s %12.3f %10.1f", label, seconds * 1e3,
                2.0 * n * n * n / seconds / 1e9);
    }
}
