package org.blasmux;

import com.sun.jna.JNIEnv;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.util.HashMap;
import java.util.Map;

/** Opens one file through JNA. It is apart from {@link Loader}, which must run without JNA. */
final class Binder {
    /** RTLD_NOW without RTLD_GLOBAL, which JNA would add. */
    private static final int OPEN_PRIVATELY = 2;

    private Binder() {}

    static Core bind(String file) {
        Core core = Native.load(file, Core.class, options());
        if (!Build.VERSION.equals(core.blasmux_version())) {
            throw new UnsatisfiedLinkError(
                    "its version is " + core.blasmux_version() + ", not " + Build.VERSION);
        }
        core.blasmux_java_register(JNIEnv.CURRENT, HostCalls.class);
        return core;
    }

    static NativeLibrary open(String file) {
        return NativeLibrary.getInstance(file, options());
    }

    private static Map<String, Object> options() {
        Map<String, Object> options = new HashMap<>();
        options.put(Library.OPTION_OPEN_FLAGS, OPEN_PRIVATELY);
        options.put(Library.OPTION_ALLOW_OBJECTS, true);
        return options;
    }
}
