package org.blasmux;

import java.util.Arrays;

/** The commands of {@code java -jar blasmux-all.jar}. */
final class Main {
    private static final String USAGE = String.join("\n",
            "usage: java -jar blasmux-all.jar COMMAND",
            "  sample [N]  multiply two N x N matrices (" + Sample.DEFAULT_ORDER
                    + ") with a Java loop and on each usable back end",
            "  info        show each back end with its devices, or why it is unusable");
    private static final int MISUSE = 2;

    private Main() {}

    public static void main(String[] arguments) {
        if (Arrays.stream(arguments).anyMatch(word -> word.matches("-h|--help|help"))) {
            System.out.println(USAGE);
            return;
        }
        try {
            System.exit(run(arguments) ? 0 : 1);
        } catch (IllegalArgumentException e) {
            System.err.println("blasmux: " + e.getMessage() + "\n" + USAGE);
            System.exit(MISUSE);
        } catch (BlasmuxException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private static boolean run(String[] arguments) {
        String command = arguments.length > 0 ? arguments[0] : "";
        if (command.equalsIgnoreCase("info") && arguments.length == 1) {
            return info();
        }
        if (command.equalsIgnoreCase("sample") && arguments.length <= 2) {
            return Sample.run(arguments.length == 2 ? order(arguments[1]) : Sample.DEFAULT_ORDER);
        }
        throw new IllegalArgumentException(arguments.length == 0
                ? "a command is missing" : "cannot use '" + String.join(" ", arguments) + "'");
    }

    private static int order(String text) {
        int order = text.trim().matches("[0-9]{1,9}") ? Integer.parseInt(text.trim()) : 0;
        Arguments.require(order >= 1 && order <= Sample.LARGEST_ORDER, "N",
                " is '" + text + "', not a whole number from 1 to " + Sample.LARGEST_ORDER);
        return order;
    }

    private static boolean info() {
        System.out.printf("Java %s (%s) on %s %s%n", System.getProperty("java.version"),
                System.getProperty("java.vm.name"), System.getProperty("os.name"),
                System.getProperty("os.arch"));
        System.out.printf("blasmux %s from %s%n", Blasmux.version(), Blasmux.libraryFile());
        boolean hasCpu = false;
        for (BackendInfo backend : Blasmux.backends()) {
            System.out.printf("%n%s%n", backend);
            hasCpu |= backend.isCpu && backend.usable;
        }
        if (!Blasmux.pluginProblems().isEmpty()) {
            System.out.printf("%nPlug-ins left out:%n%s%n", Blasmux.pluginProblems());
        }
        if (!hasCpu) {
            System.out.printf("%nNo CPU back end is usable, so no BLAS call can run.%n");
        }
        return hasCpu;
    }
}
