package org.blasmux;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Arguments for any routine, made up from the names of its parameters. No two sizes are alike. */
final class Problem {
    static final int LENGTH = 600;

    private static final List<String> INTEGER_NAMES = Arrays.asList("m", "n", "k", "kl", "ku", "lda",
            "ldb", "ldc", "incx", "incy", "stridea", "strideb", "stridec", "batch_size");
    private static final int[] INTEGERS = {5, 4, 3, 1, 2, 7, 8, 9, 2, -3, 11, 50, 60, 3};

    final String routine;
    /** In the order of the Fortran BLAS. */
    final Map<String, Object> values = new LinkedHashMap<>();

    private final Random random;

    Problem(String routine, int seed) {
        this.routine = routine;
        random = new Random(31L * routine.hashCode() + seed);
        for (Parameter parameter : method(Blas.class, "arrays").getParameters()) {
            values.put(parameter.getName(), valueFor(parameter.getName(), parameter.getType()));
        }
    }

    /** Those that the property "routines" matches: PoCL takes seconds to compile each. */
    static Stream<String> routines() {
        return Arrays.stream(Blas.class.getDeclaredMethods()).map(Method::getName)
                .filter(name -> !name.equals("getInstance"))
                .filter(name -> name.matches(System.getProperty("routines", ".*")))
                .distinct().sorted();
    }

    /** The form is "arrays", "offsets" or "buffers". */
    Method method(Class<?> owner, String form) {
        return Arrays.stream(owner.getDeclaredMethods())
                .filter(method -> method.getName().equals(routine) && formOf(method).equals(form))
                .findAny().get();
    }

    List<String> operands() {
        List<String> names = new ArrayList<>(values.keySet());
        names.removeIf(name -> !values.get(name).getClass().isArray());
        return names;
    }

    /** Calls with these values, apart from those that are replaced or added. */
    Object call(Object target, String form, Map<String, Object> changes) {
        Method method = method(target.getClass(), form);
        Object[] arguments = Arrays.stream(method.getParameters()).map(Parameter::getName)
                .map(name -> changes.getOrDefault(name, values.get(name))).toArray();
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw (RuntimeException) e.getCause();
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    /** An array, a number, a Complex or null, as a list of numbers. */
    static double[] numbers(Object value) {
        if (value instanceof Complex) {
            return new double[] {((Complex) value).real(), ((Complex) value).imaginary()};
        }
        if (value instanceof Number) {
            return new double[] {((Number) value).doubleValue()};
        }
        double[] numbers = new double[value == null ? 0 : Array.getLength(value)];
        Arrays.setAll(numbers, i -> Array.getDouble(value, i));
        return numbers;
    }

    void assertClose(double[] expected, double[] actual, String what) {
        boolean isSingle = values.get(operands().get(0)) instanceof float[];
        double scale = Arrays.stream(expected).map(Math::abs).max().orElse(0) + 1;
        assertEquals(expected.length, actual.length, what);
        for (int i = 0; i < expected.length; i++) {
            assertEquals(expected[i], actual[i], scale * (isSingle ? 1e-5 : 1e-13),
                    routine + ": " + what + "[" + i + "]");
        }
    }

    private static String formOf(Method method) {
        String text = Arrays.toString(method.getParameters());
        return text.contains(" offset") ? "offsets" : text.contains("java.nio") ? "buffers" : "arrays";
    }

    private Object valueFor(String name, Class<?> type) {
        if (type == String.class) {
            String letters = lettersFor(name);
            return String.valueOf(letters.charAt(random.nextInt(letters.length())));
        }
        if (type == int.class) {
            return INTEGERS[INTEGER_NAMES.indexOf(name)];
        }
        if (type == Complex.class) {
            return new Complex(draw(), -draw());
        }
        if (type == float.class) {
            return draw();
        }
        return type == double.class ? (Object) (double) draw() : arrayFor(name, type);
    }

    private String lettersFor(String option) {
        switch (option) {
            case "layout": return "CR";
            case "side": return "LR";
            case "uplo": return "UL";
            case "diag": return "NU";
            default: return routine.matches(".her2?k") ? "NC" : routine.matches(".syr2?k") ? "NT" : "NTC";
        }
    }

    private Object arrayFor(String name, Class<?> type) {
        Object array = Array.newInstance(type.getComponentType(), LENGTH);
        for (int i = 0; i < LENGTH; i++) {
            Array.setFloat(array, i, name.equals("param") && i == 0 ? -1 : draw());
        }
        return array;
    }

    /** So near each other that any triangle of them is well conditioned. */
    private float draw() {
        return 0.75f + random.nextFloat() / 2;
    }
}
