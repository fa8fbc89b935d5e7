#!/usr/bin/python3
"""Writes a small invented checkpoint to try `studygate scan` on. usage: tiny_checkpoint.py FILE"""

import json
import math
import struct
import sys
from pathlib import Path

PACKING = {"F64": "d", "F32": "f", "F16": "e", "I64": "q"}

Tensor = tuple[str, list[int], list[float]]  # dtype, shape, values


def save(path: str, tensors: dict[str, Tensor]) -> None:
    header, data = {}, bytearray()
    for name, (dtype, shape, values) in tensors.items():
        begin = len(data)
        data += struct.pack(f"<{len(values)}{PACKING[dtype]}", *values)
        header[name] = {"dtype": dtype, "shape": shape, "data_offsets": [begin, len(data)]}
    text = json.dumps(header).encode()
    Path(path).write_bytes(struct.pack("<Q", len(text)) + text + data)


def matrix(layer: int) -> list[float]:
    return [((i * i + 7 * layer) * 7919 % 2003 - 1001) / 20000 for i in range(64 * 64)]


def tiny_model() -> dict[str, Tensor]:
    layers = [matrix(layer) for layer in range(3)]
    layers[2][100] = 2.5  # one outlier
    return {
        "rotary.frequencies": ("F32", [341], [math.pi / 2 * 20000 ** (i / 340) for i in range(341)]),
        "logit_scale": ("F32", [], [math.log(16)]),
        **{f"layers.{i}.weight": ("F32", [64, 64], values) for i, values in enumerate(layers)},
        "position_ids": ("I64", [8], list(range(8))),
    }


if __name__ == "__main__":
    save(sys.argv[1], tiny_model())
