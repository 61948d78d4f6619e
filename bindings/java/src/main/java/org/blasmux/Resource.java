package org.blasmux;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.util.function.Consumer;
import java.util.function.ToIntBiFunction;

/**
 * A device, or something on one. Using it after {@link #close} throws {@link
 * IllegalStateException}. The garbage collector does not free it.
 */
public abstract class Resource implements AutoCloseable {
    final Handle handle;
    private final Device owner;

    /** For a device, which stays open in the native library. */
    Resource(Pointer device) {
        owner = null;
        handle = new Handle(device, pointer -> {});
    }

    Resource(Device device, ToIntBiFunction<Pointer, PointerByReference> constructor,
            Consumer<Pointer> destructor) {
        owner = device;
        try (Use use = new Use()) {
            Pointer parent = use.of(device, "device");
            handle = new Handle(Handle.made(made -> constructor.applyAsInt(parent, made)), destructor);
            device.adopt(this);
        }
    }

    /**
     * Frees it, after the work that is queued and the calls that other threads have under way.
     * Closing again does nothing.
     */
    @Override
    public void close() {
        handle.close();
        if (owner != null) {
            owner.disown(this);
        }
    }
}
