package org.blasmux;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleSupplier;

/**
 * Pressure arrays|buffers ORDER SECONDS: four threads multiply beside eight that allocate. What is
 * alive always fits in 256 MB, so any OutOfMemoryError is spurious.
 */
final class Pressure {
    private static final AtomicLong PRODUCTS = new AtomicLong();
    private static final AtomicLong MEGABYTES = new AtomicLong();
    private static final AtomicLong FAILURES = new AtomicLong();
    private static volatile boolean isOver;

    private Pressure() {}

    public static void main(String[] arguments) throws InterruptedException {
        int n = Integer.parseInt(arguments[1]);
        Blas.getInstance();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            Random random = new Random(i);
            DoubleSupplier product = i < 4 ? product(arguments[0].equals("buffers"), n) : null;
            threads.add(new Thread(product != null ? () -> compute(product, n) : () -> allocate(random)));
        }
        threads.forEach(Thread::start);
        Thread.sleep((long) (1000 * Double.parseDouble(arguments[2])));
        isOver = true;
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.printf("%d products, %d MB allocated, %d failures%n", PRODUCTS.get(),
                MEGABYTES.get(), FAILURES.get());
        System.exit(FAILURES.get() == 0 && PRODUCTS.get() > 0 && MEGABYTES.get() > 0 ? 0 : 1);
    }

    private static DoubleSupplier product(boolean isDirect, int n) {
        Blas blas = Blas.getInstance();
        double[] a = new double[n * n];
        double[] c = new double[n * n];
        Arrays.fill(a, 1);
        if (!isDirect) {
            return () -> {
                c[n * n - 1] = 0;
                blas.dgemm("N", "N", n, n, n, 1, a, n, a, n, 0, c, n);
                return c[n * n - 1];
            };
        }
        DoubleBuffer input = directCopy(a);
        DoubleBuffer output = directCopy(c);
        return () -> {
            blas.dgemm("N", "N", n, n, n, 1, input, n, input, n, 0, output.put(n * n - 1, 0), n);
            return output.get(n * n - 1);
        };
    }

    private static DoubleBuffer directCopy(double[] array) {
        ByteBuffer bytes = ByteBuffer.allocateDirect(8 * array.length).order(ByteOrder.nativeOrder());
        bytes.asDoubleBuffer().put(array);
        return bytes.asDoubleBuffer();
    }

    private static void compute(DoubleSupplier product, int n) {
        do {
            (product.getAsDouble() == n ? PRODUCTS : FAILURES).incrementAndGet();
        } while (!isOver);
    }

    private static void allocate(Random random) {
        byte[][] kept = new byte[3][];
        for (int round = 0; !isOver; round++) {
            try {
                kept[round % kept.length] = new byte[1 << (12 + random.nextInt(11))];
                MEGABYTES.addAndGet(kept[round % kept.length].length >> 20);
            } catch (OutOfMemoryError e) {
                System.out.println(e);
                FAILURES.incrementAndGet();
            }
        }
    }
}
