"""The published networks that complete a Scene, as PyTorch has them."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from model.core.words import word_list
from model.runtime.blueprint import Blueprint, Part

MIN_CONFIDENCE, BATCH = 0.7, 32


def _picture(height: int, width: int, count: int = 1) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(count, 3, height, width)).astype(np.float32)


def _levels(processor: Any) -> dict[str, Any]:
    if not processor.do_normalize:
        return {"mean": 0, "std": 1}
    return {"mean": processor.image_mean, "std": processor.image_std}


def detector(folder: Path) -> Blueprint:
    from transformers import AutoImageProcessor, AutoModelForObjectDetection

    processor: Any = AutoImageProcessor.from_pretrained(folder, local_files_only=True)
    network = AutoModelForObjectDetection.from_pretrained(folder, local_files_only=True)

    def detect(pixels: Tensor) -> list[Tensor]:
        found = processor.post_process_object_detection(network(pixels), MIN_CONFIDENCE)[0]
        return [found[name] for name in ("labels", "boxes", "scores")]

    labels = {str(number): name for number, name in network.config.id2label.items()}
    parts = {"detect": Part(detect, [_picture(96, 128)])}
    return Blueprint(network, parts, {"labels": labels, **_levels(processor)})


def appearance(folder: Path) -> Blueprint:
    import timm
    from timm.data import ImageNetInfo, infer_imagenet_subset, resolve_model_data_config
    from torchvision.ops import roi_align

    config = json.loads((folder / "config.json").read_bytes())
    network: Any = timm.create_model(
        config["architecture"],
        pretrained_cfg=config["pretrained_cfg"],
        num_classes=config["num_classes"],
        checkpoint_path=folder / "model.safetensors",
    ).eval()

    def describe(crops: Tensor) -> list[Tensor]:
        maps = network.forward_features(crops)
        return [network.forward_head(maps, pre_logits=True), network.forward_head(maps).softmax(-1)]

    def pool(whole: Tensor, boxes: Tensor) -> list[Tensor]:
        maps = network.forward_features(whole)
        return [roi_align(maps, [boxes * maps.shape[-1]], 1, 1, 2, True).flatten(1)]

    facts = resolve_model_data_config(network)
    example = _picture(facts["input_size"][1], facts["input_size"][2], count=2)
    parts = {"describe": Part(describe, [example])}
    flexible = not network.pretrained_cfg.get("fixed_input_size")
    if flexible and network.forward_features(torch.tensor(example)).ndim == 4:
        parts["pool"] = Part(pool, [example[:1], np.array([[0, 0, 1, 1]] * 2, np.float32)])
    subset = infer_imagenet_subset(network)
    labels = ImageNetInfo(subset).label_descriptions() if subset else []
    names = [label.split(",")[0] for label in labels]
    return Blueprint(network, parts, {**facts, "labels": names, "pools": "pool" in parts})


def depth(folder: Path) -> Blueprint:
    from transformers import AutoImageProcessor, AutoModelForDepthEstimation

    processor: Any = AutoImageProcessor.from_pretrained(folder, local_files_only=True)
    network = AutoModelForDepthEstimation.from_pretrained(folder, local_files_only=True)
    relative = getattr(network.config, "depth_estimation_type", "relative") == "relative"
    facts = {"inverse": relative, "side": processor.size["height"]}
    example = _picture(facts["side"], facts["side"])
    parts = {"estimate": Part(lambda pixels: [network(pixels).predicted_depth], [example])}
    return Blueprint(network, parts, facts | _levels(processor))


def concepts(folder: Path) -> Blueprint:
    """Each label is encoded here, so that only the half that sees is kept."""
    import open_clip

    name = f"local-dir:{folder}"
    network = open_clip.create_model(name, require_pretrained=True).eval()
    prompts = open_clip.get_tokenizer(name)([f"a photo of a {x}" for x in word_list("things")])
    with torch.no_grad():
        labels = [network.encode_text(batch, normalize=True) for batch in prompts.split(BATCH)]
    seeing = network.visual
    seeing.register_buffer("labels", torch.cat(labels))

    def rank(pixels: Tensor) -> list[Tensor]:
        picture = torch.nn.functional.normalize(seeing(pixels))[0]
        return [(100 * seeing.labels @ picture).softmax(-1)]

    facts = open_clip.get_model_preprocess_cfg(network)
    side = int(np.ravel(facts["size"])[0])
    parts = {"rank": Part(rank, [_picture(side, side)])}
    return Blueprint(seeing, parts, {"side": side, "mean": facts["mean"], "std": facts["std"]})
