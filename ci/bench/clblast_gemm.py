#!/usr/bin/env python3
"""Times CLBlast's f32 GEMM on the first OpenCL GPU, for the unbatched f32 products of a case set.

The time is the host's for ten calls in a row, divided by ten, with a warm cache and no bias.
"""

import array
import ctypes
import random
import sys
import time
from ctypes import byref, c_float, c_size_t, c_uint, c_ulong, c_void_p

from kernels import read_set

GPU, COPY_HOST_PTR = 4, 32
ROW_MAJOR, AS_STORED, TRANSPOSED = 101, 111, 112
CALLS = 10

cl = ctypes.CDLL("libOpenCL.so.1")
clblast = ctypes.CDLL("libclblast.so.1")
cl.clCreateContext.restype = cl.clCreateCommandQueue.restype = cl.clCreateBuffer.restype = c_void_p


def open_gpu() -> tuple[c_void_p, c_void_p]:
    platforms, count, device = (c_void_p * 16)(), c_uint(), c_void_p()
    cl.clGetPlatformIDs(16, platforms, byref(count))
    for platform in platforms[: count.value]:
        if cl.clGetDeviceIDs(c_void_p(platform), c_ulong(GPU), 1, byref(device), None) == 0:
            context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
            return context, c_void_p(cl.clCreateCommandQueue(context, device, c_ulong(0), None))
    sys.exit("there is no OpenCL GPU")


def matrix(context: c_void_p, rows: int, columns: int) -> tuple[c_void_p, c_size_t, c_size_t]:
    """Its buffer, offset and row length."""
    data = array.array("f", (random.uniform(-1, 1) for _ in range(columns + 1))).tobytes() * rows
    buffer = cl.clCreateBuffer(context, c_ulong(COPY_HOST_PTR), c_size_t(len(data)), data, None)
    return c_void_p(buffer), c_size_t(0), c_size_t(columns)


def gemm_ms(context: c_void_p, queue: c_void_p, keys: dict[str, str]) -> float:
    rows, depth = map(int, keys["shape"].split("x"))
    stored = [int(extent) for extent in keys["weights"].split("x")]
    way = TRANSPOSED if keys.get("transpose_weights") == "1" else AS_STORED
    columns = stored[0 if way == TRANSPOSED else 1]
    sizes = c_size_t(rows), c_size_t(columns), c_size_t(depth)
    a, b, c = matrix(context, rows, depth), matrix(context, *stored), matrix(context, rows, columns)
    arguments = ROW_MAJOR, AS_STORED, way, *sizes, c_float(1), *a, *b, c_float(0), *c, byref(queue), None
    # The first round compiles.
    for _ in range(2):
        start = time.perf_counter()
        if any(clblast.CLBlastSgemm(*arguments) for _ in range(CALLS)) or cl.clFinish(queue):
            sys.exit("CLBlast failed")
    return (time.perf_counter() - start) * 1000 / CALLS


def main() -> None:
    context, queue = open_gpu()
    for case in read_set(sys.argv[1] if len(sys.argv) > 1 else "products"):
        keys = dict(field.split("=") for field in case.split(":")[1:])
        if keys["dtype"] == "f32" and keys["shape"].count("x") == 1 and "transpose_input" not in keys:
            print(f"{gemm_ms(context, queue, keys):.4f} ms  {case}", flush=True)


if __name__ == "__main__":
    main()
