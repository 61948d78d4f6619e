package org.blasmux;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What trying a back end showed. Text that does not apply is empty. */
public final class BackendInfo {
    /** The name by which it is forced or demanded. */
    public final String name;
    /** Whether this is the CPU back end. */
    public final boolean isCpu;
    /** Whether calls can run on it. */
    public final boolean usable;
    /** The vendor library's file. */
    public final String library;
    /** The vendor library's version. */
    public final String version;
    /** Why it is unusable, in the loader's or the driver's words. */
    public final String problem;
    /** What to install or change: for the problem, or else for speed. */
    public final String remedy;
    /** The file of stored measurements. */
    public final String profile;
    /** The threads of a CPU back end, or 0 if its library does not say. */
    public final int threads;
    /** Its devices, numbered as the setting "device" numbers them. */
    public final List<DeviceInfo> devices;
    /** The index of the device that naming this back end selects, or -1. */
    public final int selectedDevice;

    BackendInfo(Core.BackendFacts facts) {
        name = facts.name;
        isCpu = facts.isCpu != 0;
        usable = facts.usable != 0;
        library = Core.text(facts.library);
        version = Core.text(facts.version);
        problem = Core.text(facts.problem);
        remedy = Core.text(facts.remedy);
        profile = Core.text(facts.profile);
        threads = facts.threads;
        devices = Collections.unmodifiableList(
                IntStream.range(0, facts.deviceCount)
                        .mapToObj(index -> new DeviceInfo(facts.name, index, facts.devices[index]))
                        .collect(Collectors.toList()));
        selectedDevice = facts.device;
    }

    /** The distinct platforms of its devices. */
    public List<String> platforms() {
        return devices.stream().map(device -> device.platform).distinct().collect(Collectors.toList());
    }

    /** A paragraph, as the command {@code info} prints it. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(name + (usable ? ": usable" : ": unusable"));
        addFact(text, "library", library);
        addFact(text, "version", version);
        addFact(text, "threads", threads > 0 ? Integer.toString(threads) : "");
        for (int i = 0; i < devices.size(); i++) {
            addFact(text, "device " + i, devices.get(i) + (i == selectedDevice ? ", selected" : ""));
        }
        addFact(text, "profile", profile);
        addFact(text, "problem", problem);
        addFact(text, problem.isEmpty() ? "advice" : "remedy", remedy);
        return text.toString();
    }

    private static void addFact(StringBuilder text, String label, String value) {
        if (!value.isEmpty()) {
            text.append(String.format("%n  %-10s %s", label, value));
        }
    }
}
