package org.blasmux;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Another JVM, with a cache folder of its own. */
final class Child {
    static final String BUILD = System.getProperty("build");
    static final String ALL = BUILD + "/share/java/blasmux-all.jar";
    static final String PLAIN = BUILD + "/share/java/blasmux.jar";
    static final String JNA = System.getProperty("jna");
    static final String TESTS = System.getProperty("tests");

    private final ProcessBuilder builder = new ProcessBuilder().redirectErrorStream(true);
    private final Path folder;
    private Process process;

    Child(Path folder, String... arguments) {
        this.folder = folder;
        builder.command().addAll(Arrays.asList(System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
        builder.command().addAll(Arrays.asList(arguments));
        with("XDG_CACHE_HOME", folder + "/cache").with("BLASMUX_BACKEND", "openblas");
    }

    /** Runs a scene of {@link Scenes} with a class path and options. */
    static Child playing(Path folder, String scene, String classPath, String... options) {
        Child child = new Child(folder, options);
        child.builder.command().addAll(
                Arrays.asList("-cp", classPath + ":" + TESTS, Scenes.class.getName(), scene));
        return child;
    }

    Child with(String variable, String value) {
        builder.environment().put(variable, value);
        return this;
    }

    Child behind(List<String> prefix) {
        builder.command().addAll(0, prefix);
        return this;
    }

    Child start() {
        try {
            process = builder.redirectOutput(File.createTempFile("output", null, folder.toFile())).start();
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Its output, once it has ended with this status. */
    String expect(int status) throws IOException, InterruptedException {
        if (!(process != null ? this : start()).process.waitFor(2, TimeUnit.MINUTES)) {
            process.destroyForcibly();
        }
        String output = new String(Files.readAllBytes(builder.redirectOutput().file().toPath()),
                StandardCharsets.UTF_8);
        assertEquals(status, process.waitFor(), output);
        return output;
    }
}
