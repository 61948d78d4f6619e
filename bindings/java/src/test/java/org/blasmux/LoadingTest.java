package org.blasmux;

import static org.blasmux.Child.ALL;
import static org.blasmux.Child.JNA;
import static org.blasmux.Child.PLAIN;
import static org.blasmux.Expect.mentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jars load in awkward places, and say why when they cannot. */
class LoadingTest {
    private static final String RIGHT = "product [200.0]";

    @TempDir
    Path folder;

    /** A command prefix that first changes the child's own view of the file system. */
    private static List<String> afterMounting(String script) throws Exception {
        assumeTrue(new ProcessBuilder("sh", "-c", "unshare -rm mount -t tmpfs none /mnt").start()
                .waitFor() == 0, "this system gives a test no mount namespace");
        return Arrays.asList("unshare", "-rm", "sh", "-ec", script + "; exec \"$@\"", "sh");
    }

    private List<Path> unpacked(String pattern) throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("cache"))) {
            return files.filter(file -> file.getFileName().toString().matches(pattern))
                    .collect(Collectors.toList());
        }
    }

    @Test
    void thePlainJarFindsTheLibraryOfItsInstallation() throws Exception {
        mentions(Child.playing(folder, "multiply", PLAIN + ":" + JNA).expect(0), RIGHT,
                Paths.get(Child.BUILD).toRealPath() + "/lib/libblasmux_java.so");
    }

    @Test
    void theFullJarNeedsNoBlasOpenclCudaOrJna() throws Exception {
        List<String> bare = afterMounting("for file in /usr/lib/*/lib*blas*.so* /usr/lib/*/libffi.so*"
                + " /usr/lib/*/libOpenCL* /usr/lib/*/libcuda* /usr/lib/*/jni/libjnidispatch*; do"
                + " if [ -f $file ]; then mount --bind /dev/null $file; fi; done");
        mentions(new Child(folder, "-jar", ALL, "sample", "50").with("BLASMUX_BACKEND", "")
                .behind(bare).expect(0), "Java loop", "PASSED");
        mentions(new Child(folder, "-jar", ALL, "info").behind(bare).expect(0), "openblas: usable",
                "libopenblas-bundled.so");
    }

    @Test
    void aPathMayHaveSpacesAndAccents() throws Exception {
        Path place = Files.createDirectory(folder.resolve("r\u00e9sum\u00e9s 100% +#"));
        Path jar = Files.copy(Paths.get(ALL), place.resolve("\u00e7a va.jar"));
        mentions(new Child(place, "-jar", jar.toString(), "sample", "20")
                .with("BLASMUX_PLUGIN_PATH", Child.BUILD + "/tests/plugins")
                .with("BLASMUX_BACKEND", "testdevice").expect(0), "testdevice", "PASSED");
    }

    @Test
    void twoClassLoadersShareTheLibrary() throws Exception {
        mentions(Child.playing(folder, "twoLoaders", PLAIN, "-Djar=" + ALL).expect(0),
                "5.0\nIndexOutOfBoundsException\n5.0\nIndexOutOfBoundsException\n");
    }

    @Test
    void manyJvmsUnpackAtOnceAndDamageIsRepaired() throws Exception {
        for (Child child : Stream.generate(() -> Child.playing(folder, "multiply", ALL).start())
                .limit(4).collect(Collectors.toList())) {
            String output = child.expect(0);
            mentions(output, RIGHT, "libopenblas-bundled.so");
            assertFalse(output.contains("libopenblasp"), output);
        }
        assertEquals(0, unpacked(".*\\.part|\\.blasmux.*").size());
        assertEquals("rwx------", PosixFilePermissions.toString(
                Files.getPosixFilePermissions(unpacked("blasmux-java-.*").get(0))));

        Path library = unpacked("libblasmux_java.so").get(0);
        library.toFile().setWritable(true);
        Files.write(library, new byte[(int) Files.size(library)]);
        Files.delete(unpacked("probe").get(0));
        mentions(Child.playing(folder, "multiply", ALL).expect(0), RIGHT);
    }

    @Test
    void readOnlyAndNoexecFoldersArePassedOver() throws Exception {
        Path readOnly = Files.createDirectory(folder.resolve("cache"));
        Path noexec = Files.createDirectory(folder.resolve("tmp"));
        Path good = Files.createDirectory(folder.resolve("run"));
        List<String> prefix = afterMounting("mount -t tmpfs -o ro none '" + readOnly
                + "'; mount -t tmpfs -o noexec none '" + noexec + "'");
        mentions(Child.playing(folder, "multiply", ALL, "-Djava.io.tmpdir=" + noexec,
                "-Djna.boot.library.name=absent").with("XDG_RUNTIME_DIR", good.toString())
                .behind(prefix).expect(0), RIGHT, good + "/blasmux-java-");
        mentions(Child.playing(folder, "failTwice", ALL, "-Dblasmux.unpack=" + noexec,
                "-Dblasmux.library=/absent.so").behind(prefix).expect(0), noexec + ": ", "noexec", "same");
    }

    @Test
    void aFolderThatOthersCanWriteToIsNotTrusted() throws Exception {
        Path open = Files.createDirectories(
                folder.resolve("cache/blasmux-java-" + Files.getAttribute(folder, "unix:uid")));
        Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxrwxrwx"));
        mentions(Child.playing(folder, "multiply", ALL, "-Djava.io.tmpdir=" + folder + "/tmp").expect(0),
                RIGHT, folder + "/tmp/blasmux-java-");
        assertEquals(0, open.toFile().list().length);
    }

    @Test
    void aLoadFailureListsEachPlaceAndRepeatsItself() throws Exception {
        Path jars = Files.createDirectories(folder.resolve("share/java"));
        String moved = Files.copy(Paths.get(PLAIN), jars.resolve("blasmux.jar")).toString();
        mentions(Child.playing(folder, "failTwice", moved + ":" + JNA).expect(0),
                "\n  " + folder.toRealPath() + "/lib", "\n  libblasmux_java.so: ",
                "No such file or directory", "\nsame");
        Path text = Files.write(folder.resolve("text.so"), new byte[1000]);
        mentions(Child.playing(folder, "failTwice", PLAIN + ":" + JNA, "-Dblasmux.library=" + text)
                .expect(0), text + ": invalid ELF header", "\nsame");
        mentions(Child.playing(folder, "failTwice", PLAIN).expect(0), "libjna-java", "\nsame");
    }

    @Test
    void aHostsWideBlasAndOursKeepTheirOwnCalls() throws Exception {
        String wide = System.getProperty("wide");
        assumeTrue(Files.exists(Paths.get(wide)), "libopenblas64-0 is not installed");
        for (String preload : new String[] {wide, ""}) {
            mentions(Child.playing(folder, "besideWideBlas", ALL, "-Dwide=" + wide)
                    .with("LD_PRELOAD", preload).with("LD_DEBUG", "bindings")
                    .with("LD_DEBUG_OUTPUT", folder + "/cache.log").expect(0), RIGHT, "host 0.0", "ours 6.0");
        }
        int ours = 0;
        for (File log : folder.toFile().listFiles((parent, name) -> name.contains(".log"))) {
            for (String binding : Files.readAllLines(log.toPath())) {
                boolean isOurs = binding.contains("blasmux-java-");
                assertFalse(isOurs && binding.contains("openblas64"), binding);
                ours += isOurs ? 1 : 0;
            }
        }
        assertFalse(ours == 0, "the dynamic linker logged nothing");
    }

    @Test
    void misuseOfTheCommandIsExplained() throws Exception {
        mentions(new Child(folder, "-jar", ALL, "sample", "-3").expect(2), "N is '-3'", "usage:");
        mentions(new Child(folder, "-Xmx32m", "-jar", ALL, "sample", "9000").expect(1), "-Xmx");
    }
}
