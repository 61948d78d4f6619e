package org.blasmux;

import com.sun.jna.Library;
import com.sun.jna.NativeLibrary;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Solves a problem through libblasmux.so's Fortran names on the CPU. The reference suites test
 * those, and they share none of the binding's code.
 */
final class FortranOracle {
    private static final NativeLibrary LIBRARY = NativeLibrary.getInstance(
            System.getProperty("build") + "/lib/libblasmux.so",
            Collections.singletonMap(Library.OPTION_OPEN_FLAGS, 2));

    static {
        LIBRARY.getFunction("blasmux_set_backend").invokeInt(new Object[] {"openblas"});
    }

    private FortranOracle() {}

    /** Changes the problem's arrays, and returns the routine's value as Java counts it. */
    static double[] solve(Problem problem) {
        boolean isSingle = problem.values.get(problem.operands().get(0)) instanceof float[];
        List<Object> arguments = new ArrayList<>();
        problem.values.values().forEach(value -> arguments.add(byAddress(value, isSingle)));
        Class<?> type = problem.method(Blas.class, "arrays").getReturnType();
        if (type == void.class) {
            LIBRARY.getFunction(problem.routine + "_").invoke(arguments.toArray());
            return new double[0];
        }
        Object result = type == Complex.class
                ? byAddress(Complex.ZERO, isSingle) : Array.newInstance(type, 1);
        arguments.add(result);
        LIBRARY.getFunction(problem.routine + "sub_").invoke(arguments.toArray());
        double[] value = Problem.numbers(result);
        value[0] -= type == int.class ? 1 : 0;
        return value;
    }

    private static Object byAddress(Object value, boolean isSingle) {
        if (value instanceof Integer) {
            return new int[] {(Integer) value};
        }
        if (value instanceof String || value.getClass().isArray()) {
            return value;
        }
        double[] parts = Problem.numbers(value);
        return isSingle ? new float[] {(float) parts[0], (float) parts[parts.length - 1]} : parts;
    }
}
