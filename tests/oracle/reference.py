"""What `studygate scan` computes, written plainly in NumPy with ml_dtypes."""

from typing import NamedTuple

import ml_dtypes
import numpy as np


class Target(NamedTuple):
    to: str
    element: type
    scaling: str | None = None

    @property
    def flags(self) -> list[str]:
        return ["--to", self.to] + (["--scaling", "per-channel"] if self.scaling == "channel" else [])

    @property
    def label(self) -> str:
        return " ".join(self.flags[1::2])


E4M3, E5M2, E2M1 = ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2, ml_dtypes.float4_e2m1fn
TARGETS = [
    Target("fp16", np.float16),
    Target("bf16", ml_dtypes.bfloat16),
    Target("fp8-e4m3", E4M3, "tensor"),
    Target("fp8-e4m3", E4M3, "channel"),
    Target("fp8-e5m2", E5M2, "tensor"),
    Target("fp8-e5m2", E5M2, "channel"),
    Target("mxfp8-e4m3", E4M3, "mx"),
    Target("mxfp8-e5m2", E5M2, "mx"),
    Target("nvfp4", E2M1, "nv"),
]


def largest(element: type) -> np.float32:
    return np.float32(ml_dtypes.finfo(element).max)


def round_to(values: np.ndarray, element: type) -> np.ndarray:
    top = largest(element)
    return np.clip(values, -top, top).astype(element).astype(np.float32)


def in_groups(values: np.ndarray, scaling: str | None) -> np.ndarray:
    """One row for each scale. Short blocks are filled with zeros."""
    values = np.atleast_1d(values)
    if scaling not in ("mx", "nv"):
        return values.reshape(len(values) if scaling == "channel" else 1, -1)
    block = 32 if scaling == "mx" else 16
    rows = values.reshape(-1, values.shape[-1])
    if rows.shape[1] % block:
        rows = np.pad(rows, [(0, 0), (0, -rows.shape[1] % block)])
    return rows.reshape(-1, block)


def scales_for(maxima: np.ndarray, target: Target) -> np.ndarray:
    top = largest(target.element)
    if target.scaling == "mx":
        exponents = np.frexp(maxima)[1] - np.frexp(top)[1]
        return np.ldexp(np.float32(1), np.maximum(exponents, -127))
    if target.scaling == "nv":
        whole = maxima.max() / (largest(E4M3) * top) or np.float32(1)
        return round_to(maxima / top / whole, E4M3) * whole
    return maxima / top


def figures(tensor: np.ndarray, target: Target) -> dict[str, float]:
    values = in_groups(tensor.astype(np.float32, copy=False), target.scaling)
    finite = np.isfinite(values)
    non_finite = values.size - np.count_nonzero(finite)
    if non_finite:
        values = np.where(finite, values, np.float32(0))
    values = np.abs(values)
    maxima = values.max(axis=1, keepdims=True)
    limit = largest(target.element)
    if target.scaling is None:
        beyond = values > limit
        errors = np.abs(values - round_to(values, target.element))
        max_error = errors.max(where=~beyond, initial=0)
    else:
        scales = scales_for(maxima, target)
        fitted = values / np.where(scales > 0, scales, np.float32(np.inf))
        beyond = fitted > (limit if target.scaling == "mx" else limit * np.float32(1 + 2**-21))
        errors = np.abs(values - round_to(fitted, target.element) * scales)
        max_error = errors.max()
    norm, error_norm = (np.einsum("ij,ij->", a, a, dtype=np.float64) ** 0.5 for a in (values, errors))
    return {
        "amax": float(maxima.max()),
        "max_error": float(max_error),
        "relative_error": float(error_norm / norm) if norm else 0.0,
        "out_of_range": int(np.count_nonzero(beyond)),
        "non_finite": int(non_finite),
    }
