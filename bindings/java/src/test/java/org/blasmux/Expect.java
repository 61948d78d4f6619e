package org.blasmux;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.function.Executable;

/** Assertions about messages. */
final class Expect {
    private Expect() {}

    static <T extends Throwable> T thrown(Class<T> type, String words, Executable call) {
        T thrown = assertThrows(type, call, words);
        mentions(thrown.getMessage(), words);
        return thrown;
    }

    static void mentions(String text, String... phrases) {
        for (String phrase : phrases) {
            assertTrue(text.contains(phrase), () -> "'" + phrase + "' is not in: " + text);
        }
    }
}
