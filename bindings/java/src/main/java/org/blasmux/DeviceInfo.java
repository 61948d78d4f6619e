package org.blasmux;

import java.util.Locale;

/** The properties of a device. */
public final class DeviceInfo {
    /** What sort of processor a device is. */
    public enum Kind {
        /** A GPU with memory of its own. */
        GPU,
        /** A GPU that shares the host's memory. */
        INTEGRATED,
        /** A CPU, which automatic selection never treats as a device. */
        CPU
    }

    /** The back end that drives it. */
    public final String backend;
    /** Its place among that back end's devices. */
    public final int index;
    /** The vendor's name for it. */
    public final String name;
    /** The OpenCL platform or the driver, with its version. */
    public final String platform;
    /** What sort of processor it is. */
    public final Kind kind;
    /** Whether it computes in double precision. */
    public final boolean hasDouble;
    /** Its memory, in bytes. */
    public final long memory;
    /** The largest single allocation, in bytes. */
    public final long largestBuffer;

    DeviceInfo(String backend, int index, Core.DeviceFacts facts) {
        this.backend = backend;
        this.index = index;
        name = Core.text(facts.name);
        platform = Core.text(facts.platform);
        kind = Kind.values()[facts.kind];
        hasDouble = facts.hasDouble != 0;
        memory = facts.memory;
        largestBuffer = facts.largestBuffer;
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%s (%s, %.1f GiB%s%s)", name, kind, memory / 0x1p30,
                hasDouble ? "" : ", single precision only", platform.isEmpty() ? "" : ", " + platform);
    }
}
