package org.blasmux;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.zip.CRC32;

/**
 * Unpacks the native files of blasmux-all.jar. Each arrives under its final name in one step, so
 * any number of JVMs may do this at once with no lock, and a damaged or missing file is replaced.
 */
final class Bundle {
    private static final String FOLDER = "org/blasmux/native/" + System.getProperty("os.name") + "-"
            + System.getProperty("os.arch") + "/";
    private static final URL MARK = Bundle.class.getResource("/" + FOLDER + "libblasmux_java.so");

    private Bundle() {}

    /** Whether the class path has native files for this system. */
    static boolean exists() {
        return MARK != null;
    }

    /** Returns the folder of the files, which is named after their contents. */
    static Path unpack(Path parent) throws IOException {
        URLConnection connection = MARK.openConnection();
        if (!(connection instanceof JarURLConnection)) {
            throw new IOException(MARK + " is not inside a jar");
        }
        connection.setUseCaches(false);
        try (JarFile jar = ((JarURLConnection) connection).getJarFile()) {
            List<JarEntry> entries = jar.stream()
                    .filter(entry -> entry.getName().startsWith(FOLDER) && !entry.isDirectory())
                    .collect(Collectors.toList());
            Path folder = parent.resolve(Build.VERSION + "-" + fingerprint(entries));
            for (JarEntry entry : entries) {
                Path file = folder.resolve(entry.getName().substring(FOLDER.length()));
                if (!isIntact(file, entry)) {
                    extract(jar, entry, file);
                }
            }
            return folder;
        }
    }

    private static UUID fingerprint(List<JarEntry> entries) {
        String listing = entries.stream()
                .map(entry -> entry.getName() + " " + entry.getSize() + " " + entry.getCrc())
                .sorted()
                .collect(Collectors.joining("\n"));
        return UUID.nameUUIDFromBytes(listing.getBytes(StandardCharsets.UTF_8));
    }

    private static boolean isIntact(Path file, JarEntry entry) throws IOException {
        if (!Files.isExecutable(file) || Files.size(file) != entry.getSize()) {
            return false;
        }
        CRC32 sum = new CRC32();
        byte[] block = new byte[1 << 16];
        try (InputStream input = Files.newInputStream(file)) {
            for (int count; (count = input.read(block)) > 0; ) {
                sum.update(block, 0, count);
            }
        }
        return sum.getValue() == entry.getCrc();
    }

    private static void extract(JarFile jar, JarEntry entry, Path file) throws IOException {
        Files.createDirectories(file.getParent(), PrivateFolder.OWNER_ONLY);
        Path part = file.resolveSibling("." + UUID.randomUUID() + ".part");
        try (InputStream input = jar.getInputStream(entry)) {
            Files.copy(input, part);
            Files.setPosixFilePermissions(part, PosixFilePermissions.fromString("r-x------"));
            if (!isIntact(part, entry)) {
                throw new IOException(entry + " is damaged in " + jar.getName());
            }
            // Another JVM may have been quicker, and be using its file already.
            if (!isIntact(file, entry)) {
                Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
            }
        } finally {
            Files.deleteIfExists(part);
        }
    }
}
