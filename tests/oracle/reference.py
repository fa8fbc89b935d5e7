"""What `studygate scan` computes, written plainly in NumPy with ml_dtypes."""

from typing import NamedTuple

import ml_dtypes
import numpy as np


class Target(NamedTuple):
    to: str
    element: type
    scaling: str | None = None
    block: int = 0
    flags_beyond_to: str = ""

    @property
    def flags(self) -> list[str]:
        return ["--to", self.to, *self.flags_beyond_to.split()]

    @property
    def label(self) -> str:
        return " ".join(self.flags[1::2])


E4M3, E5M2, E2M1 = ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2, ml_dtypes.float4_e2m1fn
INT4 = ml_dtypes.int4
INTEGERS = (np.int8, INT4)
TARGETS = [
    Target("fp16", np.float16),
    Target("bf16", ml_dtypes.bfloat16),
    Target("fp8-e4m3", E4M3, "tensor"),
    Target("fp8-e4m3", E4M3, "channel", 0, "--scaling per-channel"),
    Target("fp8-e5m2", E5M2, "tensor"),
    Target("fp8-e5m2", E5M2, "channel", 0, "--scaling per-channel"),
    Target("mxfp8-e4m3", E4M3, "mx", 32),
    Target("mxfp8-e5m2", E5M2, "mx", 32),
    Target("nvfp4", E2M1, "nv", 16),
    Target("mxfp8-e4m3", E4M3, "mx-up", 32, "--scale-rounding up"),
    Target("mxfp8-e5m2", E5M2, "mx-up", 32, "--scale-rounding up"),
    Target("int8", np.int8, "tensor"),
    Target("int8", np.int8, "channel", 0, "--scaling per-channel"),
    Target("int8", np.int8, "group", 1024, "--group 1024"),
    Target("int4", INT4, "tensor"),
    Target("int4", INT4, "channel", 0, "--scaling per-channel"),
    Target("int4", INT4, "group", 32, "--group 32"),
    Target("int4", INT4, "group", 128, "--scaling per-group"),
]


def largest(element: type) -> np.float32:
    return np.float32((ml_dtypes.iinfo if element in INTEGERS else ml_dtypes.finfo)(element).max)


def least(element: type) -> np.float32:
    return np.float32(1 if element in INTEGERS else ml_dtypes.finfo(element).smallest_subnormal)


def round_to(values: np.ndarray, element: type) -> np.ndarray:
    top = largest(element)
    return np.clip(np.rint(values) if element in INTEGERS else values, -top, top).astype(element).astype(np.float32)


def in_groups(values: np.ndarray, target: Target) -> np.ndarray:
    """One row for each scale. Short blocks are filled with zeros."""
    values = np.atleast_1d(values)
    block = target.block
    if not block:
        return values.reshape(len(values) if target.scaling == "channel" else 1, -1)
    rows = values.reshape(-1, values.shape[-1])
    if rows.shape[1] % block:
        rows = np.pad(rows, [(0, 0), (0, -rows.shape[1] % block)])
    return rows.reshape(-1, block)


def scales_for(maxima: np.ndarray, target: Target) -> np.ndarray:
    top = largest(target.element)
    if target.scaling == "mx":
        exponents = np.frexp(maxima)[1] - np.frexp(top)[1]
        return np.ldexp(np.float32(1), np.maximum(exponents, -127))
    if target.scaling == "mx-up":
        exponents = np.ceil(np.log2(np.maximum(maxima.astype(np.float64) / top, 2.0**-127)))
        return np.exp2(exponents).astype(np.float32)
    if target.scaling == "nv":
        whole = maxima.max() / (largest(E4M3) * top) or np.float32(1)
        return round_to(maxima / top / whole, E4M3) * whole
    return maxima / top


def figures(tensor: np.ndarray, target: Target) -> dict[str, float]:
    values = in_groups(tensor.astype(np.float32, copy=False), target)
    finite = np.isfinite(values)
    non_finite = values.size - np.count_nonzero(finite)
    if non_finite:
        values = np.where(finite, values, np.float32(0))
    values = np.abs(values)
    maxima = values.max(axis=1, keepdims=True)
    limit = largest(target.element)
    underflow = 0
    if target.scaling is None:
        underflow = np.count_nonzero((values > 0) & (values < least(target.element)))
        beyond = values > limit
        errors = np.abs(values - round_to(values, target.element))
        max_error = errors.max(where=~beyond, initial=0)
    else:
        scales = scales_for(maxima, target)
        fitted = values / np.where(scales > 0, scales, np.float32(np.inf))
        beyond = fitted > (limit if target.scaling in ("mx", "mx-up") else limit * np.float32(1 + 2**-21))
        errors = np.abs(values - round_to(fitted, target.element) * scales)
        max_error = errors.max()
    norm, error_norm = (np.einsum("ij,ij->", a, a, dtype=np.float64) ** 0.5 for a in (values, errors))
    return {
        "amax": float(maxima.max()),
        "max_error": float(max_error),
        "relative_error": float(error_norm / norm) if norm else 0.0,
        "out_of_range": int(np.count_nonzero(beyond)),
        "underflow": int(underflow),
        "non_finite": int(non_finite),
    }
