package org.blasmux;

import com.sun.jna.JNIEnv;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;

/** blasmux.h, as JNA sees it. A C bool is a byte. */
interface Core extends DeviceCore {
    int MAX_BACKENDS = 16;
    int MAX_DEVICES = 32;
    int NAME_SIZE = 128;
    int TEXT_SIZE = 1024;

    int OK = 0;
    int INVALID_ARGUMENT = 1;
    int UNAVAILABLE = 2;

    /** Turns a status, with this thread's error message, into an exception. */
    static void check(int status) {
        if (status == OK) {
            return;
        }
        String message = Loader.core().blasmux_error_message();
        if (status == INVALID_ARGUMENT) {
            throw new IllegalArgumentException(message);
        }
        throw new BlasmuxException(BlasmuxException.Kind.values()[status - UNAVAILABLE], message);
    }

    static String text(byte[] field) {
        return Native.toString(field);
    }

    void blasmux_java_register(JNIEnv env, Class<?> hostCalls);

    String blasmux_error_message();

    String blasmux_version();

    int blasmux_set(String setting, String value);

    int blasmux_set_thread_backend(String name);

    byte blasmux_last_call(Report report);

    int blasmux_explain(String routine, long[] sizes, int count, Forecast forecast);

    int blasmux_backend_count();

    int blasmux_inspect(int backend, BackendFacts facts);

    String blasmux_plugin_problems();

    int blasmux_tune(int backend, Pointer progress, Pointer context);

    String blasmux_backend_name(int backend);

    @Structure.FieldOrder({"routine", "backend", "reason", "reasonName", "reasonText"})
    final class Report extends Structure {
        public String routine;
        public String backend;
        public int reason;
        public String reasonName;
        public String reasonText;
    }

    @Structure.FieldOrder({"backend", "usable", "measured", "seconds", "startSeconds"})
    final class Estimate extends Structure {
        public String backend;
        public byte usable;
        public byte measured;
        public double seconds;
        public double startSeconds;
    }

    @Structure.FieldOrder({"count", "estimates", "choice", "callsBeforeStart"})
    final class Forecast extends Structure {
        public int count;
        public Estimate[] estimates = new Estimate[MAX_BACKENDS];
        public Report choice;
        public long callsBeforeStart;
    }

    @Structure.FieldOrder({"name", "platform", "kind", "hasDouble", "memory", "largestBuffer"})
    final class DeviceFacts extends Structure {
        public byte[] name = new byte[NAME_SIZE];
        public byte[] platform = new byte[NAME_SIZE];
        public int kind;
        public byte hasDouble;
        public long memory;
        public long largestBuffer;
    }

    @Structure.FieldOrder({"name", "isCpu", "usable", "library", "version", "problem", "remedy",
            "profile", "threads", "deviceCount", "device", "devices"})
    final class BackendFacts extends Structure {
        public String name;
        public byte isCpu;
        public byte usable;
        public byte[] library = new byte[TEXT_SIZE];
        public byte[] version = new byte[NAME_SIZE];
        public byte[] problem = new byte[TEXT_SIZE];
        public byte[] remedy = new byte[TEXT_SIZE];
        public byte[] profile = new byte[TEXT_SIZE];
        public int threads;
        public int deviceCount;
        public int device;
        public DeviceFacts[] devices = new DeviceFacts[MAX_DEVICES];
    }
}
