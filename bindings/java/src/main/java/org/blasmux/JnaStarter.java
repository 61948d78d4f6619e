package org.blasmux;

import com.sun.jna.Native;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Gets JNA's own native stub loaded. JNA has one try, and by itself would use a noexec folder. */
final class JnaStarter {
    private static final String TEMPORARY_FOLDER = "jna.tmpdir";

    private JnaStarter() {}

    /** The folder is that of the unpacked bundle, or null. */
    static void start(Path folder) throws IOException {
        // JNA runs ldconfig. In a host such as Octave, whose own OpenBLAS has 60 KiB of thread-local
        // data, the small stack of the thread that waits for it would overflow and hang the JVM.
        System.getProperties().putIfAbsent("jdk.lang.processReaperUseDefaultStackSize", "true");
        if (folder == null) {
            Native.getDefaultStringEncoding();
            return;
        }
        loadLibffi(folder);
        // The one object that other class loaders' copies of this class can also lock.
        synchronized (TEMPORARY_FOLDER) {
            boolean isOurs = System.getProperty(TEMPORARY_FOLDER) == null;
            if (isOurs) {
                System.setProperty(TEMPORARY_FOLDER, folder.toString());
            }
            try {
                Native.getDefaultStringEncoding();
            } finally {
                if (isOurs) {
                    System.clearProperty(TEMPORARY_FOLDER);
                }
            }
        }
    }

    /**
     * A distribution's stub needs libffi, which a JRE does not bring. It is loaded from a copy,
     * since two class loaders cannot load one file.
     */
    private static void loadLibffi(Path folder) throws IOException {
        Path bundled = folder.resolve("libffi.so");
        if (!Files.exists(bundled)) {
            return;
        }
        Path copy = Files.createTempFile(folder, "libffi", ".so");
        try {
            Files.copy(bundled, copy, StandardCopyOption.REPLACE_EXISTING);
            System.load(copy.toString());
        } finally {
            Files.delete(copy);
        }
    }
}
