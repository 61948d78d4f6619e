package org.blasmux;

/** A failure that is no fault of the arguments. The message names the cause and the remedy. */
public final class BlasmuxException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What went wrong, for programs that react to it. */
    public enum Kind {
        /** A library, driver or device is absent or unusable. */
        UNAVAILABLE,
        /** The host or a device is out of memory. */
        NO_MEMORY,
        /** A device failed, and is retired for the rest of the process. */
        DEVICE_FAILED
    }

    private final Kind kind;

    BlasmuxException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    /** What went wrong. */
    public Kind kind() {
        return kind;
    }
}
