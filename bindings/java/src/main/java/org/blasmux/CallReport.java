package org.blasmux;

/** Where a call ran, and why. */
public final class CallReport {
    /** The routine, such as "dgemm". */
    public final String routine;
    /** The back end that finished the call. */
    public final String backend;
    /** One word, as in the log: "small", "named", "device-faster", "no-device" and so on. */
    public final String reason;
    /** The reason as a phrase for people. */
    public final String explanation;

    CallReport(Core.Report report) {
        routine = report.routine;
        backend = report.backend;
        reason = report.reasonName;
        explanation = report.reasonText;
    }

    @Override
    public String toString() {
        return routine + " on " + backend + ": " + explanation;
    }
}
