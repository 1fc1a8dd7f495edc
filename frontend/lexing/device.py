"""Opens a WebGPU device, and compiles the shaders for it."""

from __future__ import annotations

import functools
import logging
import os
import time
from importlib import resources
from typing import Any

from gvm.frontend.diagnostics import DeviceError
from gvm.frontend.lexing.generate import wgsl_declarations

CHUNK = 64  # The bytes that one thread lexes.
FAN_OUT = 16
THREADS = 128  # In a workgroup.

# What WebGPU guarantees of every device. wgpu would otherwise ask for all that this adapter has,
# and hide a shader's need for more.
MAX_BINDING_BYTES = 128 << 20
_DEFAULT_LIMITS = {
    "max-bind-groups": 4,
    "max-buffer-size": 256 << 20,
    "max-compute-invocations-per-workgroup": 256,
    "max-compute-workgroup-size-x": 256,
    "max-compute-workgroup-storage-size": 16 << 10,
    "max-compute-workgroups-per-dimension": 65535,
    "max-storage-buffer-binding-size": MAX_BINDING_BYTES,
    "max-storage-buffers-per-shader-stage": 8,
    "max-uniform-buffer-binding-size": 64 << 10,
    "max-uniform-buffers-per-shader-stage": 12,
}

_READ, _WRITE = "read-only-storage", "storage"
# Each shader's buffers, in the order of their bindings.
_BINDINGS = {
    "decoder": {
        **dict.fromkeys(("bytes", "ends", "automaton"), _READ),
        **dict.fromkeys(("codepoints", "vflags", "symbols"), _WRITE),
    },
    "lexer": {
        **dict.fromkeys(("bytes", "automaton", "codepoints", "symbols"), _READ),
        **dict.fromkeys(("nodes", "exits", "tokens", "counters"), _WRITE),
        "level": "uniform",
    },
}
_KERNELS = {
    "decoder": "decode classify",
    "lexer": "summarise compose spread_states count add_tallies spread_tallies emit",
}
_DRIVER_HINT = (
    "install your GPU's Vulkan driver, or a software one: "
    "`apt install mesa-vulkan-drivers libvulkan1` on Debian"
)


class Device:
    def __init__(self) -> None:
        started = time.perf_counter()
        try:
            import wgpu
        except ImportError as error:
            raise DeviceError(f"cannot load wgpu: {error}", "run `pip install wgpu`") from None
        self.failures = (wgpu.GPUError, RuntimeError)
        adapter = _adapter()
        info = adapter.info
        self.name = f"{info['device']} ({info['backend_type']}, {info['adapter_type']})"
        self.is_software = info["adapter_type"] == "CPU"
        self.kernels: dict[str, Any] = {}
        self._layouts: dict[str, Any] = {}
        declarations, tables = wgsl_declarations()
        try:
            self.handle: Any = adapter.request_device_sync(required_limits=_DEFAULT_LIMITS)
            self.automaton = self.handle.create_buffer_with_data(data=tables, usage="STORAGE")
            for shader in _BINDINGS:
                self._compile(shader, declarations)
        except self.failures as error:
            raise self.failure(error) from None
        self.opening_seconds = time.perf_counter() - started

    def failure(self, reason: object) -> DeviceError:
        return DeviceError(f"the device {self.name} failed or was lost\n{reason}", _DRIVER_HINT)

    def bind(self, shader: str, buffers: dict[str, Any]) -> Any:
        entries = [
            {"binding": index, "resource": {"buffer": buffers[name]}}
            for index, name in enumerate(_BINDINGS[shader])
        ]
        return self.handle.create_bind_group(layout=self._layouts[shader], entries=entries)

    def _compile(self, shader: str, declarations: str) -> None:
        sizes = f"const CHUNK = {CHUNK}u; const FAN_OUT = {FAN_OUT}u; const THREADS = {THREADS}u;\n"
        folder = resources.files("gvm.shaders")
        texts = [(folder / f"{name}.wgsl").read_text("utf-8") for name in ("common", shader)]
        module = self.handle.create_shader_module(code="".join([declarations, sizes, *texts]))
        entries = [
            {"binding": index, "visibility": "COMPUTE", "buffer": {"type": access}}
            for index, access in enumerate(_BINDINGS[shader].values())
        ]
        self._layouts[shader] = self.handle.create_bind_group_layout(entries=entries)
        layout = self.handle.create_pipeline_layout(bind_group_layouts=[self._layouts[shader]])
        for kernel in _KERNELS[shader].split():
            stage = {"module": module, "entry_point": kernel}
            self.kernels[kernel] = self.handle.create_compute_pipeline(layout=layout, compute=stage)


@functools.cache
def _adapter() -> Any:
    import wgpu
    from wgpu.backends.wgpu_native.extras import set_instance_extras

    logging.getLogger("wgpu").setLevel(logging.CRITICAL)  # Failures come as exceptions too.
    # Mesa looks for a display, and complains on standard error if it has nowhere to look.
    lacks_folder = "XDG_RUNTIME_DIR" not in os.environ
    os.environ.setdefault("XDG_RUNTIME_DIR", "/nonexistent")
    try:
        set_instance_extras(backends=["Primary"])  # Not OpenGL.
        return wgpu.gpu.request_adapter_sync(power_preference="high-performance")
    except RuntimeError:
        raise DeviceError("there is no GPU adapter", _DRIVER_HINT) from None
    finally:
        if lacks_folder:
            del os.environ["XDG_RUNTIME_DIR"]
