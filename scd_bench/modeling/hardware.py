"""Chooses the device and the precision to compute with."""

import os
import platform
import warnings
from importlib.metadata import version

from scd_bench.api import UnavailableError, remember


def device_for(asked: str) -> str:
    if asked == "auto":
        return next((device for device in ("cuda", "mps") if not _fault(device)), "cpu")
    if asked != "cpu" and (fault := _fault(asked)):
        raise UnavailableError(f"device={asked}: torch {version('torch')} {fault}")
    return asked


def _fault(device: str) -> str:
    """Says why an accelerator cannot be used. torch may list a GPU that it has no kernels for."""
    import torch

    with warnings.catch_warnings(action="ignore"):
        if not (torch.backends.mps if device == "mps" else torch.cuda).is_available():
            return "finds no such device"
        try:
            torch.ones(2, 2, device=device).matrix_power(2).sum().item()
        except RuntimeError as error:
            return f"cannot compute on it ({str(error).splitlines()[0]})"
    return ""


def has_fast_bfloat16(device: str) -> bool:
    """The answer is remembered for each machine, so that a repeated run need not import torch."""
    return remember(
        lambda: _probe_bfloat16(device_for(device) if device == "auto" else device),
        fast_bfloat16_on=device,
        **_machine(),
    )


def _probe_bfloat16(device: str) -> bool:
    import torch

    if device != "cpu":
        return device != "mps" and torch.cuda.is_bf16_supported(including_emulation=False)
    # oneDNN also "supports" bfloat16 by emulation, which is slower than float32.
    if hasattr(torch.cpu, "get_capabilities"):
        return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()


def has_int8(device: str) -> bool:
    """The answer is remembered in the same way."""
    return remember(
        lambda: platform.machine().lower() in ("x86_64", "amd64") and device_for(device) == "cpu",
        int8_on=device,
        **_machine(),
    )


def _machine() -> dict[str, str | None]:
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    return {"machine": platform.node(), "torch": version("torch"), "visible": visible}
