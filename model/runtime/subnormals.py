"""Opens an ONNX model with its subnormal weights, those under 1e-38, made zero.

They change no result, but an Intel processor multiplies them about a hundred times more slowly.
OCR's detector has a quarter of a million, which take two thirds of its time. ONNX Runtime's own
option for this holds only on some threads, and there it changes NumPy's arithmetic too.
"""

from pathlib import Path
from typing import Any

import numpy as np

from model.runtime.int8.store import converted, session


def write_flushed(source: Path, target: Path) -> None:
    import onnx

    network = onnx.load(source)
    for tensor in network.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT:
            weights = onnx.numpy_helper.to_array(tensor).copy()
            weights[np.abs(weights) < np.finfo(np.float32).smallest_normal] = 0
            tensor.CopyFrom(onnx.numpy_helper.from_array(weights, tensor.name))
    onnx.save(network, target)


def flushed_session(path: Path) -> Any:
    try:
        return converted(
            path.parent,
            lambda _, folder: write_flushed(path, folder / path.name),
            lambda folder: session(folder / path.name),
            extra=path,
        )
    except OSError:  # the cache is read-only, which only costs speed
        return session(path)
