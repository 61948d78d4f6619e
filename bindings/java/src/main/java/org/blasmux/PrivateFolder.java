package org.blasmux;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds a folder that this user alone can write to, and from which code may run. */
final class PrivateFolder {
    static final String PROPERTY = "blasmux.unpack";
    static final FileAttribute<Set<PosixFilePermission>> OWNER_ONLY =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

    interface Filler {
        Path fill(Path folder) throws IOException;
    }

    private PrivateFolder() {}

    /** What the filler made of the first place that worked, or null. Failures go to attempts. */
    static Path firstThatTakes(Filler filler, List<String> attempts) {
        for (String place : places()) {
            try {
                return filler.fill(claim(Paths.get(place).toAbsolutePath()));
            } catch (IOException | InvalidPathException | UnsupportedOperationException e) {
                attempts.add("unpacking into " + place + ": " + e);
            }
        }
        return null;
    }

    private static Set<String> places() {
        Set<String> places = new LinkedHashSet<>();
        String chosen = System.getProperty(PROPERTY, "").trim();
        if (!chosen.isEmpty()) {
            places.add(chosen);
            return places;
        }
        String cache = System.getenv("XDG_CACHE_HOME");
        if (!isAbsolute(cache)) {
            cache = System.getProperty("user.home") + "/.cache";
        }
        Stream.of(cache, System.getProperty("java.io.tmpdir"), System.getenv("XDG_RUNTIME_DIR"),
                        "/var/tmp", "/dev/shm")
                .filter(PrivateFolder::isAbsolute)
                .forEach(places::add);
        return places;
    }

    private static boolean isAbsolute(String path) {
        return path != null && path.startsWith("/");
    }

    /** A new file shows both who we are, even with no user name, and whether code may run here. */
    private static Path claim(Path place) throws IOException {
        if (!Files.isDirectory(place)) {
            Files.createDirectories(place, OWNER_ONLY);
        }
        Path trial = Files.createTempFile(place, ".blasmux", null, OWNER_ONLY);
        try {
            if (!Files.isExecutable(trial)) {
                throw new IOException("code may not run from there (noexec)");
            }
            Path folder = place.resolve("blasmux-java-" + Files.getAttribute(trial, "unix:uid"));
            try {
                return Files.createDirectory(folder, OWNER_ONLY);
            } catch (FileAlreadyExistsException e) {
                requirePrivate(folder, trial);
                return folder;
            }
        } finally {
            Files.delete(trial);
        }
    }

    private static void requirePrivate(Path folder, Path ownFile) throws IOException {
        PosixFileAttributes found =
                Files.readAttributes(folder, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (!found.isDirectory() || !found.owner().equals(Files.getOwner(ownFile))
                || !found.permissions().equals(OWNER_ONLY.value())) {
            throw new IOException(folder + " is not a folder of this user's with mode 700");
        }
    }
}
