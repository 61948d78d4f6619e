package org.blasmux;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** What automatic selection expects of one call. */
public final class Explanation {
    /** The expectation for one back end. */
    public static final class Prediction {
        /** The back end's name. */
        public final String backend;
        /** False if automatic selection cannot use it for this call. */
        public final boolean usable;
        /** True if the times come from this machine, not from built-in estimates. */
        public final boolean measured;
        /** The time of one call, once the device runs. */
        public final double seconds;
        /** The time still to be paid before the first call. */
        public final double startSeconds;

        private Prediction(Core.Estimate estimate) {
            backend = estimate.backend;
            usable = estimate.usable != 0;
            measured = estimate.measured != 0;
            seconds = estimate.seconds;
            startSeconds = estimate.startSeconds;
        }
    }

    /** One for each back end. */
    public final List<Prediction> predictions;
    /** Where a program that repeats the call ends up. */
    public final CallReport choice;
    /** How many such calls run on the CPU until starting the device has paid. */
    public final long callsBeforeStart;

    Explanation(Core.Forecast forecast) {
        predictions = Collections.unmodifiableList(
                Arrays.stream(forecast.estimates, 0, forecast.count)
                        .map(Prediction::new)
                        .collect(Collectors.toList()));
        choice = new CallReport(forecast.choice);
        callsBeforeStart = forecast.callsBeforeStart;
    }
}
