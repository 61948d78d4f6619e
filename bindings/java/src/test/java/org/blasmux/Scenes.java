package org.blasmux;

import com.sun.jna.NativeLibrary;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;

/** What the JVMs of {@link LoadingTest} do. */
final class Scenes {
    private Scenes() {}

    public static void main(String[] arguments) throws Exception {
        Scenes.class.getDeclaredMethod(arguments[0]).invoke(null);
    }

    /** Large enough for the library's threads and kernels. Then lists the files that are mapped. */
    static void multiply() throws Exception {
        int n = 200;
        double[] a = new double[n * n];
        double[] c = new double[n * n];
        Arrays.fill(a, 1);
        Blas.getInstance().dgemm("N", "N", n, n, n, 1, a, n, a, n, 0, c, n);
        System.out.println("product " + Arrays.toString(Arrays.stream(c).distinct().toArray()));
        Files.readAllLines(Paths.get("/proc/self/maps")).stream().filter(line -> line.contains(".so"))
                .map(line -> line.substring(line.indexOf('/'))).distinct().forEach(System.out::println);
    }

    static void failTwice() {
        String[] messages = new String[2];
        for (int i = 0; i < messages.length; i++) {
            try {
                Object unused = i == 0 ? Blas.getInstance() : Device.best();
            } catch (BlasmuxException e) {
                messages[i] = e.getMessage();
            }
        }
        System.out.println(messages[0] + (messages[0].equals(messages[1]) ? "\nsame" : "\nchanged"));
    }

    static void twoLoaders() throws Exception {
        URL[] jar = {new File(System.getProperty("jar")).toURI().toURL()};
        Object[] instances = new Object[2];
        for (int i = 0; i < instances.length; i++) {
            instances[i] = new URLClassLoader(jar, null).loadClass("org.blasmux.Blas")
                    .getMethod("getInstance").invoke(null);
        }
        for (Object blas : instances) {
            for (int n = 2; n <= 3; n++) {
                try {
                    System.out.println(blas.getClass().getMethod("dnrm2", int.class, double[].class,
                            int.class).invoke(blas, n, new double[] {3, 4}, 1));
                } catch (ReflectiveOperationException e) {
                    System.out.println(e.getCause().getClass().getSimpleName());
                }
            }
        }
    }

    /** The host's BLAS is preloaded, or else opened globally after ours. */
    static void besideWideBlas() throws Exception {
        multiply();
        NativeLibrary.getInstance(System.getProperty("wide"));
        // As a 64-bit integer this n is negative, but its low half is 3.
        Object[] arguments = {new long[] {3 - (1L << 32)}, new double[] {1, 2, 3}, new long[] {1}};
        System.out.println("host " + NativeLibrary.getProcess().getFunction("dasum_").invokeDouble(arguments));
        System.out.println("ours " + Blas.getInstance().dasum(3, new double[] {1, 2, 3}, 1));
    }
}
