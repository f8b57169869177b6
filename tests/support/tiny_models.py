"""Tiny random networks, saved as their real counterparts are, to exercise the loading code."""

import json

import torch


def depth_anything(folder, pictures=()):
    """Given pictures, it learns from them that brighter is nearer."""
    from transformers import (
        DepthAnythingConfig,
        DepthAnythingForDepthEstimation,
        Dinov2Config,
        DPTImageProcessor,
    )

    torch.manual_seed(0)
    backbone = Dinov2Config(
        hidden_size=16,
        num_hidden_layers=4,
        num_attention_heads=2,
        image_size=56,
        patch_size=14,
        out_indices=[1, 2, 3, 4],
        reshape_hidden_states=False,
    )
    config = DepthAnythingConfig(
        backbone_config=backbone,
        reassemble_hidden_size=16,
        neck_hidden_sizes=[8] * 4,
        fusion_hidden_size=8,
        head_hidden_size=8,
    )
    network = DepthAnythingForDepthEstimation(config)
    torch.nn.init.ones_(network.head.conv3.weight)  # or its last ReLU may give zero everywhere
    processor = DPTImageProcessor(size={"height": 56, "width": 56})
    if pictures:
        pixels = processor(images=pictures, return_tensors="pt").pixel_values
        optimizer = torch.optim.Adam(network.parameters(), 3e-3)
        torch.nn.init.ones_(network.head.conv2.bias)
        torch.nn.init.constant_(network.head.conv3.weight, 0.25)
        for _ in range(150):
            optimizer.zero_grad()
            (network(pixels).predicted_depth - pixels.mean(1) - 2).square().mean().backward()
            optimizer.step()
    network.save_pretrained(folder)
    processor.save_pretrained(folder)
    return str(folder)


def clip(folder):
    import open_clip
    from safetensors.torch import save_file

    torch.manual_seed(0)
    config = {
        "embed_dim": 16,
        "vision_cfg": {"image_size": 32, "layers": 1, "width": 64, "patch_size": 16},
        "text_cfg": {
            "context_length": 77,
            "vocab_size": 49408,
            "width": 16,
            "heads": 2,
            "layers": 1,
        },
    }
    folder.mkdir()
    save_file(open_clip.CLIP(**config).state_dict(), folder / "open_clip_model.safetensors")
    (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": config}))
    return str(folder)


def qwen3_vl(folder):
    import transformers as t
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers

    torch.manual_seed(0)
    special = ["<|im_start|>", "<|im_end|>", "<|vision_start|>", "<|vision_end|>"]
    special += ["<|image_pad|>", "<|video_pad|>"]
    vocabulary = {
        piece: n for n, piece in enumerate(special + sorted(pre_tokenizers.ByteLevel.alphabet()))
    }
    pieces = Tokenizer(models.BPE(vocabulary, []))
    pieces.pre_tokenizer, pieces.decoder = pre_tokenizers.ByteLevel(), decoders.ByteLevel()
    tokenizer = t.PreTrainedTokenizerFast(
        tokenizer_object=pieces,
        eos_token=special[1],
        pad_token=special[1],
        extra_special_tokens=special,
    )
    template = (
        "<|im_start|>user\n<|vision_start|><|image_pad|><|vision_end|>"
        "{{ messages[0].content[1].text }}<|im_end|><|im_start|>assistant\n"
    )
    images = t.Qwen2VLImageProcessor(
        patch_size=16, size={"shortest_edge": 1024, "longest_edge": 16384}
    )
    t.Qwen3VLProcessor(
        images, tokenizer, t.Qwen3VLVideoProcessor(), chat_template=template
    ).save_pretrained(folder)
    rope = {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [4, 2, 2]}
    size = {"hidden_size": 32, "intermediate_size": 32}
    config = t.Qwen3VLConfig(
        text_config={
            **size, "vocab_size": len(vocabulary), "num_hidden_layers": 2, "head_dim": 16,
            "num_attention_heads": 2, "num_key_value_heads": 1, "rope_parameters": rope,
        },
        vision_config={
            **size, "depth": 2, "num_heads": 2, "out_hidden_size": 32,
            "deepstack_visual_indexes": [0],
        },
        vision_start_token_id=2, vision_end_token_id=3, image_token_id=4, video_token_id=5,
    )  # fmt: skip
    t.Qwen3VLForConditionalGeneration(config).save_pretrained(folder)
    return str(folder)
