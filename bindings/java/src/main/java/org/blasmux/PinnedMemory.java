package org.blasmux;

import com.sun.jna.Pointer;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.Set;

/**
 * Frees pinned memory once no buffer refers to it, since a ByteBuffer cannot be closed safely. The
 * next allocation does the freeing, so that no thread of ours keeps a class loader alive.
 */
final class PinnedMemory extends PhantomReference<ByteBuffer> {
    /** The collector cannot see this memory, so it is run whenever the total has doubled. */
    private static final long LEAST_WORTH_COLLECTING = 256 << 20;
    private static final long COLLECTOR_PATIENCE_MILLISECONDS = 50;

    private static final ReferenceQueue<ByteBuffer> UNREACHABLE = new ReferenceQueue<>();
    private static final Set<PinnedMemory> LIVE = new HashSet<>();
    private static long total;
    private static long threshold = LEAST_WORTH_COLLECTING;

    private final Pointer device;
    private final Pointer memory;
    private final int bytes;

    private PinnedMemory(ByteBuffer buffer, Pointer device, Pointer memory) {
        super(buffer, UNREACHABLE);
        this.device = device;
        this.memory = memory;
        bytes = buffer.capacity();
    }

    static synchronized ByteBuffer allocate(Pointer device, int bytes) {
        freeFrom(UNREACHABLE.poll());
        if (total > threshold) {
            collect();
        }
        Pointer memory = Handle.made(made -> Loader.core().blasmux_host_allocate(device, bytes, made));
        ByteBuffer buffer = memory.getByteBuffer(0, bytes).order(ByteOrder.nativeOrder());
        LIVE.add(new PinnedMemory(buffer, device, memory));
        total += bytes;
        return buffer;
    }

    private static void collect() {
        System.gc();
        try {
            freeFrom(UNREACHABLE.remove(COLLECTOR_PATIENCE_MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        threshold = Math.max(2 * total, LEAST_WORTH_COLLECTING);
    }

    private static void freeFrom(Reference<?> first) {
        for (Reference<?> next = first; next != null; next = UNREACHABLE.poll()) {
            PinnedMemory dead = (PinnedMemory) next;
            LIVE.remove(dead);
            total -= dead.bytes;
            Loader.core().blasmux_host_free(dead.device, dead.memory);
        }
    }
}
