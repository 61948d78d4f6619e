import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.blasmux.Blas;

/**
 * Times calls of random shapes on heap arrays, beside the JNI and the pure Java versions of
 * dev.ludovic.netlib, whose jar must be on the class path. Each time is the least of many batches.
 */
public final class Sweep {
    private static final String USAGE = "usage: Sweep LARGEST_SIZE [SEED]";
    private static final String PEER = "dev.ludovic.netlib.blas.";
    private static final int SHAPES = 4;
    private static final int ROUNDS = 5;
    private static final double NANOSECONDS_EACH = 100e6;
    private static final double BATCH_NANOSECONDS = 50e3;

    /** A capital is an option, # an array, and v the length of a vector. */
    private static final String[] CALLS = {"dot v # 1 # 1", "axpy v 1 # 1 # 1", "scal v -1 # 1",
        "nrm2 v # 1", "copy v # 1 # 1", "gemv T m n 1 # m # 1 0 # 1", "ger m n 1 # 1 # 1 # m",
        "symv U n 1 # n # 1 1 # 1", "gemm N T m n k 1 # m # n 0 # m", "gemm T N m n k 1 # k # k 1 # m",
        "syrk L N n k 1 # n 0 # n", "symm R U m n 1 # n # m 0 # m", "trsm L L N U m n 1 # m # m"};

    private Sweep() {}

    /** The same call on one implementation, with arrays of its own. */
    private static final class Contestant {
        final Object[] arguments;
        final Object result;
        final MethodHandle handle;
        double least = Double.POSITIVE_INFINITY;

        Contestant(Class<?> type, Object blas, String name, String[] words, Map<String, Integer> sizes)
                throws Throwable {
            Method method = Arrays.stream(type.getMethods())
                    .filter(m -> m.getName().equals(name) && m.getParameterCount() == words.length)
                    .filter(m -> Arrays.stream(m.getParameterTypes()).anyMatch(Class::isArray))
                    .findFirst().get();
            arguments = new Object[words.length];
            for (int i = 0; i < words.length; i++) {
                arguments[i] = argument(words[i], method.getParameterTypes()[i], sizes, i);
            }
            result = method.invoke(blas, arguments);
            MethodHandle bound = MethodHandles.lookup().unreflect(method).bindTo(blas);
            handle = MethodHandles.insertArguments(bound, 0, arguments)
                    .asType(MethodType.methodType(double.class));
        }

        void time() throws Throwable {
            int calls = 1 + (int) (BATCH_NANOSECONDS / least);
            long start = System.nanoTime();
            for (int i = 0; i < calls; i++) {
                Benchmark.sink += (double) handle.invokeExact();
            }
            least = Math.min(least, (double) (System.nanoTime() - start) / calls);
        }
    }

    /** Entries are small, so that a triangle with a unit diagonal is well conditioned. */
    private static Object argument(String word, Class<?> type, Map<String, Integer> sizes, int seed) {
        if (!type.isArray()) {
            return type == String.class ? word : sizes.containsKey(word) ? sizes.get(word) : Integer.valueOf(word);
        }
        Object array = Array.newInstance(type.getComponentType(), sizes.get("#"));
        Random random = new Random(seed);
        for (int i = 0; i < Array.getLength(array); i++) {
            Array.setFloat(array, i, (random.nextFloat() - 0.5f) / 64);
        }
        return array;
    }

    private static boolean agree(Object first, Object second) {
        if (first instanceof Number) {
            double value = ((Number) first).doubleValue();
            return Math.abs(value - ((Number) second).doubleValue()) <= 1e-6 + 1e-4 * Math.abs(value);
        }
        boolean same = true;
        for (int i = 0; first != null && first.getClass().isArray() && i < Array.getLength(first); i++) {
            same &= agree(Array.get(first, i), Array.get(second, i));
        }
        return same;
    }

    private static Map<String, Integer> drawSizes(Random random, int largest) {
        Map<String, Integer> sizes = new HashMap<>();
        for (String size : new String[] {"m", "n", "k"}) {
            sizes.put(size, (int) Math.pow(largest + 1, 0.5 + random.nextDouble() / 2));
        }
        sizes.put("v", sizes.get("m") * sizes.get("n"));
        sizes.put("#", largest * largest);
        return sizes;
    }

    /** Returns blasmux's speed over each peer's. */
    private static double[] compare(String name, String[] words, Map<String, Integer> sizes) throws Throwable {
        Class<?> type = Class.forName(PEER + "BLAS");
        Contestant[] all = {new Contestant(Blas.class, Blas.getInstance(), name, words, sizes),
            new Contestant(type, peer("NativeBLAS"), name, words, sizes),
            new Contestant(type, peer("JavaBLAS"), name, words, sizes)};
        if (!agree(all[0].arguments, all[1].arguments) || !agree(all[0].result, all[1].result)) {
            throw new IllegalStateException(name + " " + sizes + " gives another result than the peer");
        }
        long start = System.nanoTime();
        for (int round = 0; round < ROUNDS * all.length || System.nanoTime() - start < NANOSECONDS_EACH; round++) {
            all[round % all.length].time();
        }
        return new double[] {all[1].least / all[0].least, all[2].least / all[0].least};
    }

    private static Object peer(String name) throws ReflectiveOperationException {
        return Class.forName(PEER + name).getMethod("getInstance").invoke(null);
    }

    public static void main(String[] arguments) throws Throwable {
        if (!String.join(" ", arguments).matches("[1-9][0-9]{0,3}( [0-9]{1,9})?")) {
            System.err.println(USAGE);
            System.exit(2);
        }
        Random random = new Random(arguments.length > 1 ? Long.parseLong(arguments[1]) : 1);
        System.out.println("blasmux's speed, as a geometric mean and at worst, over that of JNI and of pure Java");
        for (String call : CALLS) {
            String[] words = call.split(" ");
            double[] logarithms = {0, 0};
            double[] worst = {Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY};
            /* The first two shapes warm up the compiler. */
            for (int shape = -2; shape < SHAPES; shape++) {
                double[] ratios = compare((shape % 2 == 0 ? "d" : "s") + words[0],
                        Arrays.copyOfRange(words, 1, words.length),
                        drawSizes(random, Integer.parseInt(arguments[0])));
                for (int peer = 0; shape >= 0 && peer < ratios.length; peer++) {
                    logarithms[peer] += Math.log(ratios[peer]) / SHAPES;
                    worst[peer] = Math.min(worst[peer], ratios[peer]);
                }
            }
            System.out.printf(Locale.ROOT, "%-32s %6.2f %6.2f   %6.2f %6.2f%n", call, Math.exp(logarithms[0]),
                    worst[0], Math.exp(logarithms[1]), worst[1]);
        }
    }
}
