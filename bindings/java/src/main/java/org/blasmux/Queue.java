package org.blasmux;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntBiFunction;
import java.util.function.ToIntFunction;

/**
 * Does its work in order, while other queues overlap. A call that queues work may return before it
 * is done, and a failure then shows at the next call that waits.
 */
public final class Queue extends Resource {
    /** With this many transfers under way, the next one looks whether they are done. */
    private static final int MANY_TRANSFERS = 64;

    private final Device device;
    private final DeviceBlas blas = new DeviceBlas(this);
    /** Host memory that queued transfers use, which the collector must not free. */
    private final List<Buffer> inFlight;

    /** Makes a queue on a device. */
    public Queue(Device device) {
        this(device, Loader.core()::blasmux_queue_create, new ArrayList<>());
    }

    private Queue(Device parent, ToIntBiFunction<Pointer, PointerByReference> constructor,
            List<Buffer> inFlight) {
        super(parent, constructor, pointer -> {
            Loader.core().blasmux_queue_destroy(pointer);
            synchronized (inFlight) {
                inFlight.clear();
            }
        });
        this.inFlight = inFlight;
        try (Use use = new Use()) {
            Pointer own = Loader.core().blasmux_queue_device(use.of(this, "device"));
            device = own.equals(use.of(parent, "device")) ? parent : new Device(own);
        }
        if (device != parent) {
            parent.adopt(device);
        }
    }

    /**
     * Wraps the program's own {@code cudaStream_t} or {@code cl_command_queue}, which must outlive
     * the wrapper. Make its buffers on {@link #device}. A handle that is not valid can crash the JVM.
     */
    public static Queue wrap(Device device, long nativeHandle) {
        return new Queue(device, (parent, made) ->
                Loader.core().blasmux_queue_wrap(parent, new Pointer(nativeHandle), made),
                new ArrayList<>());
    }

    /** Its device. A wrapped OpenCL queue of the program's own context has one of its own. */
    public Device device() {
        return device;
    }

    /** The BLAS routines, queued here. */
    public DeviceBlas blas() {
        return blas;
    }

    /** Waits until all its work is done. */
    public void finish() {
        synchronized (inFlight) {
            call(Loader.core()::blasmux_queue_finish);
            inFlight.clear();
        }
    }

    /** Whether all its work is done. */
    public boolean isIdle() {
        byte[] isIdle = {0};
        call(queue -> Loader.core().blasmux_queue_is_idle(queue, isIdle));
        return isIdle[0] != 0;
    }

    /** Holds this queue's later work until the work now in another, of the same device, is done. */
    public void waitFor(Queue other) {
        try (Use use = new Use()) {
            Core.check(Loader.core().blasmux_queue_wait_for(
                    use.of(this, "queue"), use.of(other, "other")));
        }
    }

    /** Starts timing the work that is queued from now on, by the device's clock. */
    public void startTimer() {
        call(Loader.core()::blasmux_timer_start);
    }

    /** Waits for that work, and returns its seconds. */
    public double stopTimer() {
        double[] seconds = {0};
        call(queue -> Loader.core().blasmux_timer_stop(queue, seconds));
        return seconds[0];
    }

    /** The {@code cudaStream_t} or {@code cl_command_queue}; 0 on the CPU. */
    public long nativeHandle() {
        try (Use use = new Use()) {
            return Pointer.nativeValue(Loader.core().blasmux_queue_native(use.of(this, "queue")));
        }
    }

    /** Runs a transfer that does not wait, and keeps its host memory reachable until it is done. */
    void startTransfer(Buffer host, Runnable transfer) {
        synchronized (inFlight) {
            if (inFlight.size() >= MANY_TRANSFERS && isIdle()) {
                inFlight.clear();
            }
            inFlight.add(host);
            transfer.run();
        }
    }

    private void call(ToIntFunction<Pointer> function) {
        try (Use use = new Use()) {
            Core.check(function.applyAsInt(use.of(this, "queue")));
        }
    }
}
