package org.blasmux;

import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;

/** The checks that only Java can make. Sizes, options and extents are left to the core. */
final class Arguments {
    private Arguments() {}

    static <T> T given(T value, String name) {
        if (value == null) {
            throw new NullPointerException(name + " is null");
        }
        return value;
    }

    /** An option's first letter in upper case, or a byte that no routine accepts. */
    static byte letter(String option, String name) {
        String word = given(option, name).trim();
        char first = word.isEmpty() ? '?' : word.charAt(0);
        return (byte) (first >= 'a' && first <= 'z' ? first - 'a' + 'A' : first <= 'Z' ? first : '?');
    }

    static FloatBuffer readable(FloatBuffer buffer, String name) {
        requireNative(given(buffer, name).isDirect(), buffer.order(), name);
        return buffer;
    }

    static DoubleBuffer readable(DoubleBuffer buffer, String name) {
        requireNative(given(buffer, name).isDirect(), buffer.order(), name);
        return buffer;
    }

    static FloatBuffer writable(FloatBuffer buffer, String name) {
        require(!readable(buffer, name).isReadOnly(), name, " is read-only");
        return buffer;
    }

    static DoubleBuffer writable(DoubleBuffer buffer, String name) {
        require(!readable(buffer, name).isReadOnly(), name, " is read-only");
        return buffer;
    }

    static void require(boolean condition, String name, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(name + otherwise);
        }
    }

    static void requireNative(boolean isDirect, ByteOrder order, String name) {
        require(isDirect, name, " is not a direct buffer: pass its array instead");
        require(order == ByteOrder.nativeOrder(), name,
                " is not in native byte order: use order(ByteOrder.nativeOrder()) on its bytes");
    }
}
