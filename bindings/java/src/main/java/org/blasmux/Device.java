package org.blasmux;

import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A GPU or the CPU, for data that stays there across calls. Closing it closes the queues, buffers
 * and kernels that were made from it, and leaves other {@code Device} objects alone.
 */
public final class Device extends Resource {
    private final DeviceInfo info;
    private final Set<Resource> children = new LinkedHashSet<>();
    private boolean isClosed;

    Device(Pointer pointer) {
        super(pointer);
        DeviceCore.Entry entry = new DeviceCore.Entry();
        Core.check(Loader.core().blasmux_device_describe(pointer, entry));
        info = infoOf(entry);
    }

    /** The devices of every back end that loads, the CPU included. Starts none of them. */
    public static List<DeviceInfo> list() {
        int capacity = Loader.core().blasmux_backend_count() * Core.MAX_DEVICES + 1;
        DeviceCore.Entry[] entries = (DeviceCore.Entry[]) new DeviceCore.Entry().toArray(capacity);
        int[] count = {0};
        Core.check(Loader.core().blasmux_device_list(entries, capacity, count));
        List<DeviceInfo> devices = new ArrayList<>();
        for (int i = 0; i < Math.min(count[0], capacity); i++) {
            devices.add(infoOf(entries[i]));
        }
        return devices;
    }

    /** The device of the back end that is named, or else the first GPU that works, or the CPU. */
    public static Device best() {
        return new Device(Handle.made(Loader.core()::blasmux_device_best));
    }

    /** The device of a back end that the plain BLAS would use. */
    public static Device open(String backend) {
        return open(backend, -1);
    }

    /** One of a back end's devices, by its {@link DeviceInfo#index}. */
    public static Device open(String backend, int index) {
        Arguments.given(backend, "backend");
        return new Device(Handle.made(made -> Loader.core().blasmux_device_open(backend, index, made)));
    }

    /** Its properties. */
    public DeviceInfo info() {
        try (Use use = new Use()) {
            use.of(this, "device");
            return info;
        }
    }

    /**
     * Host memory in native byte order, which this device copies without staging, in {@link Blas}
     * calls too. Like any direct buffer, it is freed some time after it has become unreachable.
     */
    public ByteBuffer allocatePinned(int bytes) {
        Arguments.require(bytes >= 0, "bytes", " is negative");
        try (Use use = new Use()) {
            return PinnedMemory.allocate(use.of(this, "device"), bytes);
        }
    }

    @Override
    public void close() {
        super.close();
        List<Resource> orphans;
        synchronized (children) {
            isClosed = true;
            orphans = new ArrayList<>(children);
        }
        orphans.forEach(Resource::close);
    }

    /** The child may still be under construction. */
    void adopt(Resource child) {
        synchronized (children) {
            if (!isClosed) {
                children.add(child);
                return;
            }
        }
        child.handle.close();
    }

    void disown(Resource child) {
        synchronized (children) {
            children.remove(child);
        }
    }

    private static DeviceInfo infoOf(DeviceCore.Entry entry) {
        return new DeviceInfo(entry.backend, entry.index, entry.facts);
    }
}
