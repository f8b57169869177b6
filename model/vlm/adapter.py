"""Our low-rank changes to the built-in VLM, which teach it to answer from the print or decline.

They act only on the reply. So the work on the picture and the prompt is shared with other prompts.
"""

from pathlib import Path

import numpy as np

from model.core.weights import load_weights


class Adapter:
    def __init__(self, path: Path) -> None:
        self.changes = {
            name: np.ascontiguousarray(matrix.T, np.float32)
            for name, matrix in load_weights(path)[0].items()
        }
