"""Devices, lifetimes, threads and signals."""
import gc
import itertools
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyopencl as cl
import pytest
from expect import same

import oclet

ADD = "kernel void add(global int *x, int k) { x[get_global_id(0)] += k; }"


def test_devices_are_described_as_the_driver_does(ctx):
    device, raw = ctx.device, cl.CommandQueue.from_int_ptr(ctx.cl_queue).device
    assert device in oclet.devices() and device in oclet.devices(device.type)
    assert (device.name, device.platform, device.compute_units) == (raw.name, raw.platform.name, raw.max_compute_units)
    assert (device.memory_bytes, device.doubles) == (raw.global_mem_size, bool(raw.double_fp_config))
    assert device.max_group_shape == tuple(raw.max_work_item_sizes)
    assert device.name in repr(device) and device.name in repr(ctx)
    assert oclet.Context(device).device is oclet.Context([device]).queue(device).device is device


@pytest.mark.parametrize("device, error, words", [("no such device", oclet.Error, "no such device"),
                                                  ([], ValueError, "empty"), (0, TypeError, "a Device")])
def test_a_wrong_device(device, error, words):
    with pytest.raises(error, match=words):
        oclet.Context(device)


def test_objects_go_in_any_order_on_any_thread():
    for order in itertools.islice(itertools.permutations(range(5)), 0, None, 7):
        ctx = oclet.Context()
        program, x = ctx.build(ADD), ctx.zeros(8, "i4")
        view, objects = x[2:], [ctx, program, program.add, x, program.add(8, x, 3, event=True)]
        del ctx, program, x
        with ThreadPoolExecutor(1) as other:
            for index in order:
                other.submit(objects.__setitem__, index, None).result()
        same(view, np.full(6, 3, "i4"))


def test_threads_share_a_kernel_and_a_buffer(ctx):
    add, x = ctx.build(ADD).add, ctx.zeros(8, "i4")

    def work(queue):
        for _ in range(500):
            add(8, x, 1, queue=queue)
            x.read(queue=queue)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, [ctx, ctx, ctx.queue()]))
    same(x, np.full(8, 1500, "i4"))


def test_calls_leak_no_objects(ctx):
    add, array = ctx.build(ADD).add, np.arange(8, dtype="i4")

    def work():
        for _ in range(200):
            x = ctx.buffer(array)
            add((8,), x, np.int32(1), wait_for=[ctx.marker()], event=True).wait()
            x[:4] = ctx.select(x, "x > n", n=0)[4:]
            assert np.asarray(x)[0] == x[0] == 5
            with pytest.raises(oclet.Error):
                ctx.evaluate("x + y", x=x, y=array[:3])
        gc.collect()
        return sys.getallocatedblocks(), sys.getrefcount(ctx), sys.getrefcount(array), sys.getrefcount(None)

    work()
    assert np.abs(np.subtract(work(), work())).max() < 100


def hold(ctx):
    """Holds back the queue until the returned event is set."""
    gate = cl.UserEvent(cl.Context.from_int_ptr(ctx.cl_context))
    ctx.marker(gate)
    return gate


def test_other_threads_run_during_a_wait():
    ctx = oclet.Context()
    gate, end = hold(ctx), ctx.marker()
    with pytest.raises(oclet.Error) as caught:
        end.wait(timeout=0.01)
    assert caught.value.status == "OCLET_ERROR_TIMEOUT" and not end.done
    threading.Timer(0.05, gate.set_status, [cl.command_execution_status.COMPLETE]).start()
    ctx.finish()
    assert end.done


def test_ctrl_c_ends_every_wait_and_the_program(run_script):
    printed = run_script("""
        import os, signal, numpy as np, oclet
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        ctx = oclet.Context()
        if "Oclgrind" in ctx.device.platform:
            exit(print("runs kernels on the waiting thread"))
        spin = ctx.build("kernel void spin(volatile global int *x) { while (*x == 0); }").spin
        x, large, other = ctx.buffer(np.int32([1])), ctx.zeros(1 << 20, "i4"), ctx.queue()
        spin(1, x)
        ctx.reduce(large)
        x[0] = 0
        event = spin(1, x, event=True)

        def launch_many():
            while True:
                spin(1, x)

        for wait in (ctx.finish, event.wait, x.read, lambda: x.read(queue=other), lambda: ctx.reduce(large),
                     lambda: large.write(np.ones(large.size)), launch_many):
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.15)
                wait()
            except KeyboardInterrupt:
                print("interrupted", flush=True)
        if "Intel" in ctx.device.platform:  # whose own exit waits for the kernel
            os._exit(0)
        """)
    if "waiting thread" in printed:
        pytest.skip("this driver " + printed)
    assert printed.split() == ["interrupted"] * 7


def test_sharing_with_pyopencl(ctx):
    context = cl.Context([cl.CommandQueue.from_int_ptr(ctx.cl_queue).device])
    queue, array = cl.CommandQueue(context), np.arange(8, dtype="i4")
    memory = cl.Buffer(context, cl.mem_flags.READ_WRITE, array.nbytes)
    written = cl.enqueue_copy(queue, memory, array, is_blocking=False)
    shared = oclet.Context.adopt(context, queue)
    assert (shared.cl_context, shared.adopt_queue(queue).cl_queue) == (context.int_ptr, queue.int_ptr)
    x = shared.adopt_buffer(memory, "i4", (2, 4))
    done = shared.build(ADD).add(8, x, 1, wait_for=[written], event=True)
    same(shared.adopt_buffer(memory.int_ptr, "i4"), array + 1)
    packed, found = x.T.copy(), np.empty((4, 2), "i4")
    cl.Event.from_int_ptr(done.cl_event).wait()
    cl.enqueue_copy(queue, found, cl.Buffer.from_int_ptr(packed.cl_mem))
    same(found, (array + 1).reshape(2, 4).T)
    with pytest.raises(TypeError, match="context must be a pyopencl.Context"):
        oclet.Context.adopt(queue)
    with pytest.raises(oclet.Error, match="another"):
        ctx.adopt_buffer(memory, "i4")


def test_pyopencls_vectors(ctx):
    from pyopencl import cltypes
    x = ctx.buffer(np.zeros(2, cltypes.float3))
    ctx.build("kernel void set(global float3 *x, float3 a) { x[1] = a; }").set(1, x, cltypes.make_float3(1, 2, 3))
    same(x["z"], np.float32([0, 3]))
