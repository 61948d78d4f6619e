import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Locale;
import java.util.Random;
import org.blasmux.BackendInfo;
import org.blasmux.Blas;
import org.blasmux.Blasmux;

/** Measures what the way in from Java costs. Each figure is the least of many batches. */
public final class Benchmark {
    private static final String USAGE = "usage: Benchmark          small calls, and ddot beside JNA\n"
            + "       Benchmark sgemm N  one product on heap arrays, on BLASMUX_BACKEND";
    private static final double SECONDS_EACH = 2;
    private static final Blas BLAS = Blas.getInstance();

    /** Keeps results alive. */
    static double sink;

    private interface Batch {
        void run(int calls);
    }

    /** The same CPU library, through JNA's quickest way of passing arrays. */
    private static final class Jna {
        static native double ddot_(int[] n, double[] x, int[] incx, double[] y, int[] incy);
    }

    private Benchmark() {}

    public static void main(String[] arguments) {
        if (arguments.length == 0) {
            smallCalls();
            longDot();
        } else if (String.join(" ", arguments).matches("sgemm [1-9][0-9]{0,4}")) {
            product(Integer.parseInt(arguments[1]));
        } else {
            System.err.println(USAGE);
            System.exit(2);
        }
    }

    private static double nanoseconds(String label, int calls, Batch batch) {
        double least = Double.POSITIVE_INFINITY;
        batch.run(calls);
        for (long first = System.nanoTime(); System.nanoTime() - first < SECONDS_EACH * 1e9; ) {
            long start = System.nanoTime();
            batch.run(calls);
            least = Math.min(least, (double) (System.nanoTime() - start) / calls);
        }
        System.out.printf(Locale.ROOT, "%-40s %14.1f ns%n", label, least);
        return least;
    }

    private static void smallCalls() {
        double[] x = {1, 2, 3, 4};
        double[] y = {5, 6, 7, 8};
        nanoseconds("ddot 4, arrays", 2000, calls -> {
            for (int i = 0; i < calls; i++) {
                sink += BLAS.ddot(4, x, 1, y, 1);
            }
        });
        DoubleBuffer direct =
                ByteBuffer.allocateDirect(32).order(ByteOrder.nativeOrder()).asDoubleBuffer();
        nanoseconds("ddot 4, direct buffers", 2000, calls -> {
            for (int i = 0; i < calls; i++) {
                sink += BLAS.ddot(4, direct, 1, direct, 1);
            }
        });
        int order = 2048;
        double[] big = new double[order * order];
        Arrays.fill(big, 0.5);
        nanoseconds("dgemm on 8 x 8 blocks of a 32 MB array", 1000, calls -> {
            for (int i = 0; i < calls; i++) {
                BLAS.dgemm("N", "N", 8, 8, 8, 1, big, 0, order, big, 8, order, 0, big, 16, order);
            }
        });
    }

    private static void longDot() {
        int n = 1_000_000;
        double[] x = new Random(1).doubles(n).toArray();
        double[] y = new Random(2).doubles(n).toArray();
        BackendInfo cpu = Blasmux.backend("openblas");
        Native.register(Jna.class, NativeLibrary.getInstance(cpu.library,
                Collections.singletonMap(Library.OPTION_OPEN_FLAGS, 2)));
        int[] one = {1};
        double pinned = nanoseconds("ddot 1e6, arrays", 1, calls -> sink += BLAS.ddot(n, x, 1, y, 1));
        double copied = nanoseconds("ddot 1e6, JNA's array passing", 1,
                calls -> sink += Jna.ddot_(new int[] {n}, x, one, y, one));
        System.out.printf(Locale.ROOT, "%.1f times JNA's speed, on %s%n", copied / pinned, cpu.version);
    }

    private static void product(int n) {
        float[][] matrices = new float[3][Math.multiplyExact(n, n)];
        Random random = new Random(3);
        for (float[] matrix : matrices) {
            for (int i = 0; i < matrix.length; i++) {
                matrix[i] = 2 * random.nextFloat() - 1;
            }
        }
        double time = nanoseconds("sgemm " + n + ", arrays", 1, calls ->
                BLAS.sgemm("N", "N", n, n, n, 1, matrices[0], n, matrices[1], n, 0, matrices[2], n));
        System.out.printf(Locale.ROOT, "%.3f ms, %.0f GFLOP/s; %s%n", time / 1e6,
                2.0 * n * n * n / time, Blasmux.lastCall().get());
    }
}
