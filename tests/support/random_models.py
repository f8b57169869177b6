"""Random networks, saved as their real counterparts are, to exercise the loading code.

Each is tiny, or with `real`, has the shapes and the precision of the model that users get.
"""

import json
import string

import torch
import transformers as t
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers


def _layers(width, depth, heads, inner):
    return {
        "hidden_size": width,
        "num_hidden_layers": depth,
        "num_attention_heads": heads,
        "intermediate_size": inner,
    }


def _saved(folder, kind, config, *others, dtype=torch.float32):
    torch.manual_seed(0)
    for part in (kind._from_config(config, dtype=dtype), *others):
        part.save_pretrained(folder)
    return str(folder)


def depth_anything(folder, pictures=(), real=False):
    """Given pictures, it learns from them that brighter is nearer."""
    torch.manual_seed(0)
    side = 518 if real else 56
    backbone = t.Dinov2Config(
        hidden_size=16,
        num_hidden_layers=4,
        num_attention_heads=2,
        image_size=side,
        patch_size=14,
        out_indices=[1, 2, 3, 4],
        reshape_hidden_states=False,
    )
    tiny = {"reassemble_hidden_size": 16, "neck_hidden_sizes": [8] * 4}
    tiny |= {"fusion_hidden_size": 8, "head_hidden_size": 8, "backbone_config": backbone}
    network = t.DepthAnythingForDepthEstimation(t.DepthAnythingConfig(**({} if real else tiny)))
    torch.nn.init.ones_(network.head.conv3.weight)  # or its last ReLU may give zero everywhere
    processor = t.DPTImageProcessor(
        size={"height": side, "width": side}, keep_aspect_ratio=not pictures, ensure_multiple_of=14
    )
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


def clip(folder, real=False):
    import open_clip

    torch.manual_seed(0)
    text = {"context_length": 77, "vocab_size": 49408, "width": 16, "heads": 2, "layers": 1}
    vision = {"image_size": 32, "layers": 1, "width": 64, "patch_size": 16}
    tiny = {"embed_dim": 16, "vision_cfg": vision, "text_cfg": text}
    config = open_clip.get_model_config("ViT-B-32") if real else tiny
    folder.mkdir()
    save_file(open_clip.CLIP(**config).state_dict(), folder / "open_clip_model.safetensors")
    (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": config}))
    return str(folder)


def detr(folder, real=False):
    depths = [3, 4, 6, 3] if real else [1] * 4
    backbone = t.ResNetConfig(depths=depths, out_features=["stage4"])
    layers = dict.fromkeys(("encoder_layers", "decoder_layers"), 6 if real else 1)
    config = t.DetrConfig(backbone_config=backbone, num_labels=91, **layers)
    return _saved(folder, t.DetrForObjectDetection, config, t.DetrImageProcessor())


def resnet(folder, real=False):
    import timm

    torch.manual_seed(0)
    name = "resnet18" if real else "test_resnet"
    network = timm.create_model(name)
    folder.mkdir()
    save_file(network.state_dict(), folder / "model.safetensors")
    config = {"architecture": name, "num_classes": 1000, "pretrained_cfg": network.pretrained_cfg}
    (folder / "config.json").write_text(json.dumps(config))
    return str(folder)


def whisper(folder, real=False):
    width, depth, heads = (512, 6, 8) if real else (32, 1, 2)
    sizes = {"layers": depth, "attention_heads": heads, "ffn_dim": 4 * width}
    halves = {f"{half}coder_{name}": x for half in ("en", "de") for name, x in sizes.items()}
    config = t.WhisperConfig(d_model=width, **halves)
    return _saved(folder, t.WhisperForConditionalGeneration, config, t.WhisperFeatureExtractor())


def minilm(folder, real=False):
    """Its pieces are single letters."""
    letters = [mark + x for mark in ("", "##") for x in string.printable.strip()]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    tokenizer = t.BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)})
    config = t.BertConfig(**_layers(384, 6 if real else 1, 12, 1536))
    return _saved(folder, t.BertModel, config, tokenizer)


def _bytes_tokenizer(special):
    """The second of `special` ends a reply."""
    every = special + sorted(pre_tokenizers.ByteLevel.alphabet())
    pieces = Tokenizer(models.BPE({piece: n for n, piece in enumerate(every)}, []))
    pieces.pre_tokenizer, pieces.decoder = pre_tokenizers.ByteLevel(), decoders.ByteLevel()
    return t.PreTrainedTokenizerFast(
        tokenizer_object=pieces,
        eos_token=special[1],
        pad_token=special[1],
        extra_special_tokens=special,
    )


def _template(start, picture, end):
    parts = "{% for x in turn.content %}{{ x.text if x.type == 'text' else '" + picture + "' }}"
    turn = start + "{{ turn.role }}:" + parts + "{% endfor %}" + end
    return "{% for turn in messages %}" + turn + "{% endfor %}" + start + "assistant:"


def smolvlm(folder, real=False):
    special = ["<image>", "<end_of_utterance>", "<fake_token_around_image>", "<global-img>"]
    processor = t.SmolVLMProcessor(
        t.SmolVLMImageProcessor(max_image_size={"longest_edge": 512}),
        _bytes_tokenizer(special),
        t.SmolVLMVideoProcessor(),
        image_seq_len=64,
        chat_template=_template("", "<image>", "<end_of_utterance>"),
    )
    text, vision = ((960, 32, 15, 2560), (768, 12, 12, 3072)) if real else [(40, 1, 5, 32)] * 2
    config = t.SmolVLMConfig(
        text_config={**_layers(*text), "vocab_size": 49280, "num_key_value_heads": 5},
        vision_config={**_layers(*vision), "image_size": 512, "patch_size": 16},
        scale_factor=4,
        image_token_id=0,
        pad_token_id=1,
    )
    return _saved(folder, t.SmolVLMForConditionalGeneration, config, processor)


def qwen3_vl(folder, real=False):
    special = ["<|im_start|>", "<|im_end|>", "<|vision_start|>", "<|vision_end|>"]
    tokenizer = _bytes_tokenizer([*special, "<|image_pad|>", "<|video_pad|>"])
    picture = "<|vision_start|><|image_pad|><|vision_end|>"
    template = _template("<|im_start|>", picture, "<|im_end|>")
    pixels = {"shortest_edge": 1024, "longest_edge": 2**24 if real else 2**14}
    images = t.Qwen2VLImageProcessor(patch_size=16, size=pixels)
    processor = t.Qwen3VLProcessor(
        images, tokenizer, t.Qwen3VLVideoProcessor(), chat_template=template
    )
    text = _layers(2048, 28, 16, 6144) if real else _layers(32, 2, 2, 32)
    width, depth, heads, inner = (1024, 24, 16, 4096) if real else (32, 2, 2, 32)
    sections = [24, 20, 20] if real else [4, 2, 2]
    rope = {"rope_type": "default", "rope_theta": 1e4, "mrope_section": sections}
    config = t.Qwen3VLConfig(
        text_config={
            **text, "vocab_size": 151936 if real else len(tokenizer), "head_dim": 2 * sum(sections),
            "num_key_value_heads": text["num_attention_heads"] // 2,
            "rope_parameters": rope,
        },
        vision_config={
            "hidden_size": width, "depth": depth, "num_heads": heads, "intermediate_size": inner,
            "out_hidden_size": text["hidden_size"],
            "deepstack_visual_indexes": [5, 11, 17] if real else [0],
        },
        vision_start_token_id=2, vision_end_token_id=3, image_token_id=4, video_token_id=5,
        tie_word_embeddings=True,
    )  # fmt: skip
    kind = t.Qwen3VLForConditionalGeneration
    return _saved(folder, kind, config, processor, dtype=torch.bfloat16)
