package org.blasmux;

import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.List;

/** Keeps the objects of one call alive, even if another thread closes them meanwhile. */
final class Use implements AutoCloseable {
    private final List<Handle> handles = new ArrayList<>();

    Pointer of(Resource resource, String name) {
        Handle handle = Arguments.given(resource, name).handle;
        Pointer pointer = handle.acquire(name);
        handles.add(handle);
        return pointer;
    }

    @Override
    public void close() {
        handles.forEach(Handle::release);
    }
}
