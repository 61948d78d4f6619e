package org.blasmux;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds and binds the native library, once. No static initialiser does this, since one that throws
 * leaves the second attempt with a bare NoClassDefFoundError.
 */
final class Loader {
    private static final String PROPERTY = "blasmux.library";
    private static final String LIBRARY = "libblasmux_java.so";

    private static volatile Core core;
    private static String file;
    private static String failure;

    private final List<String> attempts = new ArrayList<>();

    private Loader() {}

    static Core core() {
        return core != null ? core : load();
    }

    static String file() {
        core();
        return file;
    }

    private static synchronized Core load() {
        if (core == null && failure == null) {
            Loader loader = new Loader();
            if (!loader.search()) {
                failure = "blasmux cannot load its native library. It tried:\n  "
                        + String.join("\n  ", loader.attempts)
                        + "\nUse blasmux-all.jar, or name " + LIBRARY + " with -D" + PROPERTY
                        + "=FILE. -D" + PrivateFolder.PROPERTY + "=FOLDER says where to unpack.";
            }
        }
        if (failure != null) {
            throw new BlasmuxException(BlasmuxException.Kind.UNAVAILABLE, failure);
        }
        return core;
    }

    private boolean search() {
        Path folder = Bundle.exists() ? PrivateFolder.firstThatTakes(Bundle::unpack, attempts) : null;
        if (!startJna(folder)) {
            return false;
        }
        String chosen = System.getProperty(PROPERTY, "").trim();
        if (!chosen.isEmpty()) {
            return open(new File(chosen).getAbsolutePath());
        }
        if (folder != null && open(folder.resolve(LIBRARY).toString())) {
            return true;
        }
        return besideTheJar().stream().anyMatch(this::open) || open(LIBRARY);
    }

    private boolean startJna(Path folder) {
        try {
            JnaStarter.start(folder);
            return true;
        } catch (IOException | LinkageError e) {
            attempts.add("JNA 5 (jna.jar, in Debian's libjna-java): " + e);
            return false;
        }
    }

    /** An installation has the jar in share/java, and so has the build tree. */
    private Set<String> besideTheJar() {
        Set<String> files = new LinkedHashSet<>();
        CodeSource source = Loader.class.getProtectionDomain().getCodeSource();
        if (source == null || source.getLocation() == null) {
            return files;
        }
        try {
            Path jar = Paths.get(source.getLocation().toURI()).toRealPath();
            for (String folder : new String[] {Build.LIBRARY_FOLDER, "../../lib"}) {
                files.add(jar.resolveSibling(folder).resolve(LIBRARY).normalize().toString());
            }
        } catch (IOException | URISyntaxException | RuntimeException e) {
            attempts.add("beside " + source.getLocation() + ": " + e);
        }
        return files;
    }

    private boolean open(String name) {
        try {
            Core bound = Binder.bind(name);
            file = name;
            core = bound;
            return true;
        } catch (LinkageError | IllegalArgumentException e) {
            attempts.add(name + ": " + loadersWords(e));
            return false;
        }
    }

    /** JNA puts a heading above the dynamic linker's message, and its own further guesses below. */
    private static String loadersWords(Throwable error) {
        Throwable[] causes = error.getSuppressed();
        return (causes.length > 0 ? causes[0] : error).getMessage();
    }
}
