package org.blasmux;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** A native object that is destroyed once it is closed and no call is using it any more. */
final class Handle {
    /** The sign bit of the state, whose other bits count the calls. */
    private static final int CLOSED = Integer.MIN_VALUE;

    private final Pointer pointer;
    private final Consumer<Pointer> destructor;
    private final AtomicInteger state = new AtomicInteger();

    Handle(Pointer pointer, Consumer<Pointer> destructor) {
        this.pointer = pointer;
        this.destructor = destructor;
    }

    /** The result of a C function that returns a status and a pointer. */
    static Pointer made(ToIntFunction<PointerByReference> constructor) {
        PointerByReference made = new PointerByReference();
        Core.check(constructor.applyAsInt(made));
        return made.getValue();
    }

    Pointer acquire(String name) {
        if (state.getAndUpdate(calls -> calls < 0 ? calls : calls + 1) < 0) {
            throw new IllegalStateException(name + " is closed");
        }
        return pointer;
    }

    void release() {
        if (state.decrementAndGet() == CLOSED) {
            destructor.accept(pointer);
        }
    }

    void close() {
        if (state.getAndUpdate(calls -> calls | CLOSED) == 0) {
            destructor.accept(pointer);
        }
    }
}
