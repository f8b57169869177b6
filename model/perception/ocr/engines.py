"""The two OCR engines behind one interface: find runs of print, then read each crop."""

import logging
import os
import shutil
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import cv2
import numpy as np

from model.core.pictures import MEAN, SPREAD
from model.core.scene import Pixels
from model.runtime.int8.store import session
from model.runtime.subnormals import flushed_session

DETECTOR, RECOGNISER = "PP-OCRv6_small_det", "PP-OCRv6_small_rec"
MIN_DETECTION_SIDE = 736
MIN_LINE_WIDTH = 128
"""A short line is padded to this. The usual 320 pixels more than double its cost."""
STEPS = 6
"""The recogniser's outputs, along as much of a line as the line is high."""
SKIPPED, WORDS, STRETCH = 1.4, 6, 1.5
"""A line of so many letters, which starts so many heights late, is read again this much wider."""
UNREAD = 0.3
"""The confidence of a letter that comes after print which gave no letters."""
POOLED_PIXELS = 736 * 1000
CUDNN_SEARCH = "HEURISTIC"
"""Each line of print has a new width, and by default every algorithm is timed for each shape."""


class Reading(NamedTuple):
    text: str
    confidences: tuple[float, ...]
    """One for each character of `text`."""

    @property
    def confidence(self) -> float:
        return float(np.mean(self.confidences)) if self.text.strip() else 0.0

    @property
    def legibility(self) -> float:
        """Roughly the number of characters read with confidence. Digits read well any way up."""
        pairs = zip(self.text, self.confidences, strict=True)
        return sum(p**4 * (1.0 if c.isalpha() else 0.5) for c, p in pairs if c.isalnum())


class Detection(NamedTuple):
    quads: np.ndarray
    """Corners in pixels, (n, 4, 2), clockwise from the top left."""
    chances: np.ndarray | None = None
    """Of print, at each point of the picture, on a grid of the engine's own size."""


class Engine(Protocol):
    def detect(self, image: Pixels, least_side: int = MIN_DETECTION_SIDE) -> Detection:
        """A picture with a shorter side than that is enlarged first."""

    def recognise(self, crop: Pixels) -> Reading: ...


def _bgr(image: Pixels) -> Pixels:
    return np.ascontiguousarray(image[..., ::-1])


def _corners(found: Sequence[np.ndarray] | None) -> np.ndarray:
    return np.asarray([] if found is None else found, dtype=np.float32).reshape(-1, 4, 2)


def _bundled(part: str) -> Path:
    spec = find_spec("rapidocr")
    if spec is None or spec.origin is None:
        raise ImportError("rapidocr is not installed")
    path = Path(spec.origin).parent / "models" / f"PP-OCRv6_{part}_small.onnx"
    if not path.is_file():
        raise FileNotFoundError(f"rapidocr lacks its model file {path.name}")
    return path


def _onnx(folder: Path | None, part: str) -> Path:
    return folder / part / "inference.onnx" if folder else _bundled(part)


class _Shrinking:
    """Runs the detector, and gives the pool of memory back after a large picture."""

    def __init__(self, network: Any) -> None:
        import onnxruntime

        self._session = network
        self._input = self._session.get_inputs()[0].name
        self._shrinking = onnxruntime.RunOptions()
        self._shrinking.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        options = self._shrinking if pixels.size > 3 * POOLED_PIXELS else None
        return self._session.run(None, {self._input: pixels}, options)[0]


class RapidEngine:
    """PP-OCR on ONNX Runtime. Explicit model paths keep rapidocr from downloading any."""

    def __init__(self, folder: Path | None = None, cuda: bool = False) -> None:
        import onnxruntime
        from omegaconf import flag_override
        from rapidocr import RapidOCR

        onnxruntime.disable_telemetry_events()  # those that it would hand to Windows
        if cuda:
            import torch  # noqa: F401 - it loads the CUDA libraries that ONNX Runtime then uses
        self._ocr = RapidOCR(
            params={
                "Global.log_level": "critical",
                "Global.return_word_box": True,
                "Det.model_path": str(_onnx(folder, "det")),
                "Det.limit_side_len": 32,
                "Det.mean": list(MEAN),  # as it was trained, which is not rapidocr's default
                "Det.std": list(SPREAD),
                "Rec.model_path": str(_onnx(folder, "rec")),
                "Rec.rec_img_shape": [3, 48, MIN_LINE_WIDTH],
                "EngineConfig.onnxruntime.use_cuda": cuda,
                "EngineConfig.onnxruntime.cuda_ep_cfg.cudnn_conv_algo_search": CUDNN_SEARCH,
            }
        )
        if not cuda:  # its own sessions are up to twice as slow on a CPU
            with flag_override(self._ocr.cfg, "allow_objects", True):
                self._ocr.cfg.Det.session = flushed_session(_onnx(folder, "det"))
                self._ocr.cfg.Rec.session = session(_onnx(folder, "rec"))
        blank = np.zeros((48, 48, 3), np.uint8)  # rapidocr opens each model on its first use
        self._ocr(blank, use_det=True, use_cls=False, use_rec=False)
        self.recognise(blank)
        if not cuda:
            self._ocr.text_det.session = _Shrinking(self._ocr.cfg.Det.session)

    def detect(self, image: Pixels, least_side: int = MIN_DETECTION_SIDE) -> Detection:
        detector = self._ocr.text_det
        detector.limit_side_len = least_side
        chances = detector.session(detector.get_preprocess()(_bgr(image)))
        boxes, _ = detector.postprocess_op(chances, image.shape[:2])
        return Detection(_corners(boxes), chances[0, 0])

    def recognise(self, crop: Pixels) -> Reading:
        """The network can pass over a cramped "Do not", and be sure of the rest of the line."""
        reading, skipped = self._read(crop)
        if skipped < SKIPPED or sum(map(str.isalpha, reading.text)) < WORDS:
            return reading
        wider = cv2.resize(crop, None, fx=STRETCH, fy=1, interpolation=cv2.INTER_CUBIC)
        again, skipped = self._read(np.asarray(wider, np.uint8))
        if skipped < SKIPPED * STRETCH:
            return again
        first = len(reading.text) - len(reading.text.lstrip())
        doubted = (UNREAD if n == first else x for n, x in enumerate(reading.confidences))
        return Reading(reading.text, tuple(doubted))

    def _read(self, crop: Pixels) -> tuple[Reading, float]:
        """And how far into the crop its first character is, in heights of the crop."""
        result = self._ocr.recognize_txt([_bgr(crop)])
        text, words = result.txts[0], result.word_results[0]
        confidences = tuple(words.confs)
        if len(confidences) != len(text):
            confidences = (float(result.scores[0]),) * len(text)
        first = min((step for steps in words.word_cols for step in steps), default=0)
        return Reading(text, confidences), first / STEPS


class PaddleEngine:
    """The `paddleocr` package. With no folder it runs the weights that rapidocr ships."""

    def __init__(self, folder: Path | None = None, cuda: bool = False) -> None:
        os.environ.setdefault("PADDLE_PDX_DISABLE_MODEL_SOURCE_CHECK", "True")
        from paddleocr import TextDetection, TextRecognition

        logging.getLogger("paddlex").setLevel(logging.ERROR)
        with tempfile.TemporaryDirectory() as scratch:
            folder = folder or _paddle_folder(Path(scratch))
            common: dict[str, Any] = {"engine": "onnxruntime", "device": "gpu" if cuda else "cpu"}
            if cuda:
                search = {"cudnn_conv_algo_search": CUDNN_SEARCH}
                common["engine_config"] = {"provider_options": search}
            self._detector = TextDetection(
                **_paddle_model(folder / "det"),
                limit_type="min",
                **common,
            )
            self._recogniser = TextRecognition(**_paddle_model(folder / "rec"), **common)

    def detect(self, image: Pixels, least_side: int = MIN_DETECTION_SIDE) -> Detection:
        found = self._detector.predict(_bgr(image), limit_side_len=least_side)[0]
        return Detection(_corners(found["dt_polys"]))

    def recognise(self, crop: Pixels) -> Reading:
        result = self._recogniser.predict(_bgr(crop))[0]
        return Reading(result["rec_text"], (float(result["rec_score"]),) * len(result["rec_text"]))


def _paddle_model(folder: Path) -> dict[str, str]:
    import yaml

    config = yaml.safe_load((folder / "inference.yml").read_text(encoding="utf-8"))
    return {"model_name": config["Global"]["model_name"], "model_dir": str(folder)}


def _paddle_folder(root: Path) -> Path:
    """Lay rapidocr's weights out as paddleocr wants them, each with its `inference.yml`."""
    import onnxruntime
    import yaml

    metadata = onnxruntime.InferenceSession(_bundled("rec")).get_modelmeta().custom_metadata_map
    decode = {"DecodeImage": {"channel_first": False, "img_mode": "BGR"}}
    normalise = {"mean": list(MEAN), "std": list(SPREAD), "scale": "1./255.", "order": "hwc"}
    detector = (
        DETECTOR,
        [decode, {"DetResizeForTest": None}, {"NormalizeImage": normalise}, {"ToCHWImage": None}],
        {"name": "DBPostProcess", "thresh": 0.3, "box_thresh": 0.5, "unclip_ratio": 1.6},
    )
    recogniser = (
        RECOGNISER,
        [decode, {"RecResizeImg": {"image_shape": [3, 48, 320]}}],
        {"name": "CTCLabelDecode", "character_dict": metadata["character"].splitlines()},
    )
    for part, (name, steps, last) in {"det": detector, "rec": recogniser}.items():
        (root / part).mkdir()
        shutil.copyfile(_bundled(part), root / part / "inference.onnx")
        config = {
            "Global": {"model_name": name},
            "PreProcess": {"transform_ops": steps},
            "PostProcess": last,
        }
        (root / part / "inference.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
    return root
