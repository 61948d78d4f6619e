package org.blasmux;

import static org.blasmux.Arguments.given;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Settings, reasons and diagnosis. Every method loads the native library if need be, and throws
 * {@link BlasmuxException} if that fails. Settings belong to the process, so all class loaders that
 * load the same library share them.
 */
public final class Blasmux {
    private Blasmux() {}

    /** The native library's version, as "major.minor.patch". */
    public static String version() {
        return Loader.core().blasmux_version();
    }

    /** The file from which the native library was loaded. */
    public static String libraryFile() {
        return Loader.file();
    }

    /**
     * Changes a setting, as its environment variable does at start: {@code set("log", "calls")}.
     * A null or empty value restores the default.
     *
     * @throws IllegalArgumentException with the valid names or values
     */
    public static void set(String setting, String value) {
        Core.check(Loader.core().blasmux_set(given(setting, "setting"), value));
    }

    /**
     * Sends every call that it can do to a back end, or with "auto" to the fastest. If the back end
     * is unusable, one line on stderr says why and the CPU takes over.
     */
    public static void force(String backend) {
        set("backend", given(backend, "backend"));
        set("strict", "0");
    }

    /** Like {@link #force}, but a call throws if the back end is unusable or fails. */
    public static void demand(String backend) {
        set("backend", given(backend, "backend"));
        set("strict", "1");
    }

    /** Names the back end of the calling platform thread alone. Null follows the process again. */
    public static void forceInThisThread(String backend) {
        Core.check(Loader.core().blasmux_set_thread_backend(backend));
    }

    /** Where the calling platform thread's latest valid BLAS call ran, and why. */
    public static Optional<CallReport> lastCall() {
        Core.Report report = new Core.Report();
        boolean exists = Loader.core().blasmux_last_call(report) != 0;
        return exists ? Optional.of(new CallReport(report)) : Optional.empty();
    }

    /**
     * Predicts a level-3 call on every back end, without running it. The sizes are in the routine's
     * own order: {@code explain("dgemm", m, n, k)}.
     */
    public static Explanation explain(String routine, long... sizes) {
        Core.Forecast forecast = new Core.Forecast();
        Core.check(Loader.core().blasmux_explain(
                given(routine, "routine"), given(sizes, "sizes"), sizes.length, forecast));
        return new Explanation(forecast);
    }

    /** The names of the back ends, usable or not. Starts nothing. */
    public static List<String> backendNames() {
        List<String> names = new ArrayList<>();
        for (int number = 0; number < Loader.core().blasmux_backend_count(); number++) {
            names.add(Loader.core().blasmux_backend_name(number));
        }
        return names;
    }

    /** Tries a back end in a child process, so that no driver can crash or hang the JVM. */
    public static BackendInfo backend(String name) {
        Core.BackendFacts facts = new Core.BackendFacts();
        Core.check(Loader.core().blasmux_inspect(numberOf(name), facts));
        return new BackendInfo(facts);
    }

    /** Every back end, with its platforms and devices or the reason that it has none. */
    public static List<BackendInfo> backends() {
        List<BackendInfo> backends = new ArrayList<>();
        backendNames().forEach(name -> backends.add(backend(name)));
        return backends;
    }

    /** Why each plug-in file that could not register was left out, one to a line. */
    public static String pluginProblems() {
        return Loader.core().blasmux_plugin_problems();
    }

    /** Measures a back end's device thoroughly, and stores the result for automatic selection. */
    public static void tune(String backend) {
        Core.check(Loader.core().blasmux_tune(numberOf(backend), null, null));
    }

    static int numberOf(String backend) {
        List<String> names = backendNames();
        int number = names.indexOf(given(backend, "backend").trim().toLowerCase(Locale.ROOT));
        Arguments.require(number >= 0, "backend", " is '" + backend + "', not one of " + names);
        return number;
    }
}
