"""Holds each path of `scan` against ml_dtypes. usage: compare.py STUDYGATE ROUND"""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import ml_dtypes
import numpy as np
from safetensors.numpy import save_file

from reference import TARGETS, figures, largest, least, round_to

STUDYGATE, ROUND = sys.argv[1:]
TYPES = {"F32": np.float32, "F16": np.float16, "BF16": ml_dtypes.bfloat16}
UNSUPPORTED = 77
random = np.random.default_rng(6)


def finite(values: np.ndarray) -> np.ndarray:
    return values[np.isfinite(values.astype(np.float32))]


def every(stored: type) -> np.ndarray:
    return finite(np.arange(2**16, dtype=np.uint16).view(stored))


def float32_inputs(element: type) -> np.ndarray:
    """A million of any bits, a million in the type's own range, and each tie with its neighbours."""
    any_bits = finite(random.integers(0, 2**32, 1_010_000, np.uint32).view(np.float32))[:1_000_000]
    ends = np.log2([float(least(element)) / 8, float(largest(element))])
    in_range = np.exp2(random.uniform(*ends, 1_000_000)).astype(np.float32)
    halves = np.concatenate([every(TYPES[name]).astype(np.float32) for name in ("F16", "BF16")])
    grid = np.unique(round_to(halves, element)).astype(np.float64)
    ties = ((grid[:-1] + grid[1:]) / 2).astype(np.float32)
    beside = [np.nextafter(ties, np.float32(side)) for side in (-np.inf, np.inf)]
    return np.concatenate([any_bits, in_range, ties, *beside])


def compare_rounding(paths: list[str]) -> int:
    compared = wrong = 0
    for element, name in {target.element: target.to for target in TARGETS}.items():
        inputs = {"F16": every(TYPES["F16"]), "BF16": every(TYPES["BF16"]), "F32": float32_inputs(element)}
        for stored, values in inputs.items():
            expected = np.abs(round_to(values.astype(np.float32), element))
            for path in paths:
                output = subprocess.check_output([ROUND, path, name, stored], input=values.tobytes())
                differing = values[np.frombuffer(output, np.float32) != expected]
                if differing.size:
                    print(f"{path}: {stored} to {element.__name__} differs at {differing[:5]}")
                compared += values.size
                wrong += differing.size
    print(f"rounding: {wrong} of {compared} values differ from ml_dtypes")
    return wrong


def sample_tensors() -> dict[str, np.ndarray]:
    shapes = [(), (1,), (33,), (7, 5), (64, 48), (8, 4, 3, 3), (5, 2049), (3, 300_001), (1100, 512)]
    tensors = {}
    for name, stored in TYPES.items():
        for shape in shapes:
            spread = np.exp2(random.uniform(-14, 10, shape[:1] + (1,) * (len(shape) - 1)))
            tensors[f"{name} {shape}"] = np.array(random.standard_normal(shape) * spread).astype(stored)
        holed = random.standard_normal((40, 70))
        holed[3], holed[5, 7], holed[9, 69], holed[11, 0] = 0, np.nan, np.inf, -np.inf
        tensors[f"{name} holed"] = holed.astype(stored)
        tensors[f"{name} zeros"] = np.zeros((4, 40), stored)
    for exponent in (-140, -120, -70, -25, 17, 70, 124):
        tensors[f"2^{exponent}"] = (random.standard_normal((30, 100)) * 2.0**exponent).astype(np.float32)
    tensors["F64"] = tensors["F32 (5, 2049)"].astype(np.float64)
    tensors["F64 holed"] = tensors["F32 holed"].astype(np.float64)
    return tensors


def save_shards(tensors: dict[str, np.ndarray], folder: Path) -> Path:
    places = {name: f"model-{number % 3}.safetensors" for number, name in enumerate(tensors)}
    for shard in set(places.values()):
        held = {name: tensors[name] for name in tensors if places[name] == shard}
        save_file(held, folder / shard, metadata={"format": "pt"})
    index = folder / "model.safetensors.index.json"
    index.write_text(json.dumps({"metadata": {"total_size": 0}, "weight_map": places}, indent=2))
    return index


def compare_figures(paths: list[str], folder: Path) -> int:
    tensors = sample_tensors()
    others = {"ids": np.arange(5), "mask": np.ones(3, bool), "empty": np.zeros((0, 4), np.float32)}
    index = save_shards(tensors | others, folder)
    compared = wrong = 0
    for target in TARGETS:
        command = [STUDYGATE, "scan", *target.flags, "--format", "json", index]
        outputs = {subprocess.check_output([*command, "--vectors", path, "--jobs", jobs])
                   for path in paths for jobs in ("1", "5")}
        assert len(outputs) == 1, f"{target.label}: the output depends on the path or the threads"
        report = json.loads(outputs.pop())
        assert {entry["name"] for entry in report["skipped"]} == {"ids", "mask"}
        found = {entry["name"]: entry for entry in report["tensors"]}
        for name, tensor in tensors.items():
            assert found[name]["shape"] == list(tensor.shape)
            for key, expected in figures(tensor, target).items():
                compared += 1
                # Only the sums of squares are added in another order than NumPy's.
                if not math.isclose(found[name][key], expected, rel_tol=1e-6 * (key == "relative_error")):
                    print(f"{target.label}, {name}: {key} is {found[name][key]}, not {expected}")
                    wrong += 1
    print(f"files from the safetensors package: {wrong} of {compared} figures differ from NumPy's")
    return wrong


def main() -> int:
    paths = [path for path in ("portable", "avx2", "avx512")
             if subprocess.run([ROUND, path, "fp16", "F32"], input=b"").returncode != UNSUPPORTED]
    print("paths:", ", ".join(paths))
    with tempfile.TemporaryDirectory() as folder, np.errstate(invalid="ignore"):
        return int(compare_rounding(paths) + compare_figures(paths, Path(folder)) > 0)


sys.exit(main())
