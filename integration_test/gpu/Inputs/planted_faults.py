"""Runs a small kernel on the stand-in, in a new process for each fault, since a fault lasts."""

import ctypes
import subprocess
import sys
from ctypes import byref, c_size_t, c_uint64, c_void_p

# Each of 64 threads leaves its number in shared memory, and stores what its mirror image left.
KERNEL = """
.visible .entry reverse(.param .u64 to) {
  .shared .align 4 .b8 numbers[256];
  mov.u32 %r1, %tid.x;  mul.wide.u32 %rd1, %r1, 4;
  st.shared.b32 [%rd1], %r1;
  bar.sync 0;
  xor.b64 %rd2, %rd1, 252;  ld.shared.b32 %r2, [%rd2];
  shfl.sync.bfly.b32 %r3, %r2, 1, 31, -1;
  ld.param.b64 %rd3, [to];  add.s64 %rd4, %rd3, %rd1;
  st.global.b32 [%rd4+0], %r3;
  ret;
}"""
ODD_ONES_LEAVE = "and.b32 %r9, %r1, 1; setp.eq.b32 %p1, %r9, 1; @%p1 ret; "
# What to change in the kernel, if anything, and what the stand-in must then say.
FAULTS = {
    "missing barrier": ("bar.sync 0;", "", "a data race"),
    "race": ("%rd3, %rd1;", "%rd3, 0;", "a data race"),
    "overrun": ("[%rd4+0]", "[%rd4+4]", "out of bounds"),
    "shared overrun": ("numbers[256]", "numbers[252]", "out of bounds"),
    "misaligned": ("[%rd4+0]", "[%rd4+2]", "misaligned"),
    "divergent barrier": ("bar.sync", ODD_ONES_LEAVE + "bar.sync", "never reach"),
    "divergent shuffle": ("shfl.", ODD_ONES_LEAVE + "shfl.", "never reach"),
    "wrong mask": ("31, -1", "31, 65535", "outside its own mask"),
    "unknown instruction": ("xor.b64", "lop3.b64", "not supported"),
    "missing copy": ("", "", "is a copy missing"),
    "use after free": ("", "", "after it was freed"),
    "empty grid": ("", "", "beyond a GPU's limits"),
}


def run(fault):
    old, new, _ = FAULTS.get(fault, ("", "", ""))
    driver = ctypes.CDLL("libcuda.so.1")
    context, module, function, address = c_void_p(), c_void_p(), c_void_p(), c_uint64()
    result = (ctypes.c_int * 64)()

    def call(name, *arguments):
        if getattr(driver, name)(*arguments):
            sys.exit(1)

    call("cuInit", 0)
    assert driver.cuStreamSynchronize(None), "there is no context yet"
    call("cuDevicePrimaryCtxRetain", byref(context), 0)
    call("cuCtxPushCurrent_v2", context)
    call("cuModuleLoadData", byref(module), KERNEL.replace(old, new).encode())
    call("cuModuleGetFunction", byref(function), module, b"reverse")
    call("cuMemAlloc_v2", byref(address), c_size_t(256))
    if fault == "use after free":
        call("cuMemFree_v2", address)
    given = c_uint64(ctypes.addressof(result)) if fault == "missing copy" else address
    shape = (fault != "empty grid", 1, 1, 64, 1, 1)
    call(
        "cuLaunchKernel", function, *shape, 0, None, byref(c_void_p(ctypes.addressof(given))), None
    )
    call("cuMemcpyDtoH_v2", result, address, c_size_t(256))
    assert list(result) == [(63 - thread) ^ 1 for thread in range(64)]


if sys.argv[1:]:
    run(sys.argv[1])
else:
    run(None)
    for name, (*_, message) in FAULTS.items():
        done = subprocess.run([sys.executable, __file__, name], capture_output=True, check=False)
        assert done.returncode == 1, name
        assert message in done.stderr.decode(), (name, done.stderr)
