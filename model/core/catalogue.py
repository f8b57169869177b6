"""Which models are used. Importing this loads no library."""

from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from model.core.errors import InputError
from model.core.servers import Address, is_address

CPU_VLM = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
GPU_VLMS = {
    "Qwen/Qwen3-VL-8B-Instruct": 8.77e9,
    "Qwen/Qwen3-VL-4B-Instruct": 4.44e9,
    "Qwen/Qwen3-VL-2B-Instruct": 2.13e9,
}
"""Each with its number of weights, the largest first."""
VLM_ROLES = ("auto", "leads", "assists")
LANGUAGE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISIONS = {
    CPU_VLM: "4cde9d208e19519c36917aa170fffc7e381aa0ad",
    LANGUAGE_MODEL: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "deepset/tinyroberta-squad2": "12b287c9df677e28b07f0a023850dba68c997dbf",
    "timm/resnet18.a1_in1k": "491b427b45c94c7fb0e78b5474cc919aff584bbf",
    "facebook/dinov2-small": "ed25f3a31f01632728cabb09d1542f84ab7b0056",
}
"""Our weights, or remembered things, depend on these. A hub that lacks one gives its newest."""
ANSWERERS = ("auto", "captioner", "vlm")
DEVICES = ("auto", "cpu", "cuda", "mps")
OCR_ENGINES = ("rapidocr", "paddleocr")


@dataclass(frozen=True, kw_only=True)
class ModelChoice:
    """Each model is a hub id or a folder. An empty name leaves an optional model out."""

    device: str = "auto"
    answerer: str = "auto"
    checkpoint: str = ""
    """A trained captioner's folder, in place of the one that is shipped."""
    ocr: str = "rapidocr"
    ocr_folder: str = ""
    vlm: str = "auto"
    """It may also be the address of an OpenAI-compatible server."""
    vlm_name: str = ""
    """Which of that server's models."""
    vlm_role: str = "auto"
    int8: bool = True
    """On a CPU, SmolVLM2 runs in 8-bit integers."""
    detector: str = "facebook/detr-resnet-50"
    features: str = "timm/resnet18.a1_in1k"
    depth: str = "depth-anything/Depth-Anything-V2-Small-hf"
    concepts: str = "laion/CLIP-ViT-B-32-laion2B-s34B-b79K"
    extractor: str = "deepset/tinyroberta-squad2"
    matcher: str = "facebook/dinov2-small"
    answering: str = ""
    """The folder of a refitted question model or selector, in place of those that are shipped."""
    belongings: str = ""
    """The file of remembered things, in place of the one in the user's data folder."""

    def __post_init__(self) -> None:
        if self.vlm_role not in VLM_ROLES:
            raise InputError(f"vlm_role must be one of {', '.join(VLM_ROLES)}")
        try:
            _ = self.server
        except ValueError as error:
            raise InputError(f"vlm {error}") from None

    @property
    def server(self) -> Address | None:
        return Address.parse(self.vlm) if is_address(self.vlm) else None

    def fitted(self, name: str) -> Path:
        shipped = Path(str(resources.files("assets")), "answering", f"{name}.safetensors")
        own = Path(self.answering).expanduser() / shipped.name
        return own if self.answering and own.is_file() else shipped

    @property
    def captioner_folder(self) -> Path:
        shipped = Path(str(resources.files("assets")), "captioner")
        return Path(self.checkpoint).expanduser() if self.checkpoint else shipped


OPTIONAL_PARTS = ("detector", "features", "depth", "concepts")
"""Those that complete a Scene."""
SMALL_PARTS = ("extractor", "matcher")
"""These are optional too, and always run on the CPU."""
