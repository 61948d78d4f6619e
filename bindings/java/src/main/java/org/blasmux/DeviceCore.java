package org.blasmux;

import com.sun.jna.Callback;
import com.sun.jna.Library;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.ptr.PointerByReference;

/** The objects of blasmux/device.h, as JNA sees them. A size_t is a long. */
interface DeviceCore extends Library {
    int blasmux_device_list(Entry[] entries, int capacity, int[] count);

    int blasmux_device_open(String backend, int index, PointerByReference device);

    int blasmux_device_best(PointerByReference device);

    int blasmux_device_describe(Pointer device, Entry entry);

    int blasmux_queue_create(Pointer device, PointerByReference queue);

    int blasmux_queue_wrap(Pointer device, Pointer handle, PointerByReference queue);

    void blasmux_queue_destroy(Pointer queue);

    int blasmux_queue_finish(Pointer queue);

    int blasmux_queue_is_idle(Pointer queue, byte[] isIdle);

    int blasmux_queue_wait_for(Pointer queue, Pointer other);

    Pointer blasmux_queue_native(Pointer queue);

    Pointer blasmux_queue_device(Pointer queue);

    int blasmux_timer_start(Pointer queue);

    int blasmux_timer_stop(Pointer queue, double[] seconds);

    int blasmux_buffer_create(Pointer device, long bytes, PointerByReference buffer);

    int blasmux_buffer_wrap(Pointer device, Pointer handle, long bytes, PointerByReference buffer);

    void blasmux_buffer_destroy(Pointer buffer);

    Pointer blasmux_buffer_native(Pointer buffer);

    int blasmux_host_allocate(Pointer device, long bytes, PointerByReference host);

    int blasmux_host_free(Pointer device, Pointer host);

    int blasmux_kernel_create(Pointer device, Source source, PointerByReference kernel);

    void blasmux_kernel_destroy(Pointer kernel);

    /** The three fields of blasmux_kernel_info. */
    int blasmux_kernel_describe(Pointer kernel, long[] info);

    int blasmux_kernel_set_buffer(Pointer kernel, int index, Pointer buffer);

    int blasmux_kernel_set_scalar(Pointer kernel, int index, byte[] value, long size);

    int blasmux_kernel_run(Pointer queue, Pointer kernel, int dimensions, long[] globalSize,
            long[] groupSize, byte wait);

    int blasmux_kernel_profile(Pointer queue, Pointer kernel, int dimensions, long[] globalSize,
            long[] groupSize, double[] seconds);

    interface CpuFunction extends Callback {
        void invoke(Pointer size, Pointer arguments);
    }

    @Structure.FieldOrder({"backend", "index", "facts"})
    final class Entry extends Structure {
        public String backend;
        public int index;
        public Core.DeviceFacts facts;
    }

    @Structure.FieldOrder({"name", "opencl", "openclOptions", "cuda", "cudaOptions", "cpu"})
    final class Source extends Structure {
        public String name;
        public String opencl;
        public String openclOptions;
        public String cuda;
        public String cudaOptions;
        public CpuFunction cpu;
    }
}
