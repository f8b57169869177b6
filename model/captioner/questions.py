"""The questions and the initial caption, and GQAM's question-guided encoder, equations 8 to 11."""

import torch
from torch import Tensor, nn
from transformers import BertConfig, BertModel

from model.captioner.config import Config
from model.captioner.embeddings import projection
from model.captioner.inputs import Prompt
from model.captioner.layers import masked


class QuestionGuide(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key, self.seen, self.said = (
            nn.Linear(width, width, bias=False) for _ in range(4)
        )

    def forward(self, words: Tensor, regions: Tensor, mask: Tensor) -> Tensor:
        logits = self.query(words) @ self.key(regions).transpose(-2, -1) * words.shape[-1] ** -0.5
        return self.seen(masked(logits, mask).softmax(-1) @ regions) + self.said(words)


class TextEncoder(nn.Module):
    """The first layers of a BERT. Training fills them from `Config.text_model`."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        shape = BertConfig(
            hidden_size=config.text_size,
            num_hidden_layers=config.text_layers,
            num_attention_heads=max(config.text_size // 64, 1),
            intermediate_size=4 * config.text_size,
        )
        self.bert = BertModel(shape, add_pooling_layer=False)

    def forward(self, prompt: Prompt) -> Tensor:
        """Each text is encoded on its own, as the frozen encoder does it."""
        real = prompt.turn > 0
        text, position = (prompt.position[real] == 0).cumsum(0) - 1, prompt.position[real]
        ids = prompt.pieces.new_zeros(int(text.max()) + 1, int(position.max()) + 1)
        ids[text, position] = prompt.pieces[real]
        vectors = self.bert(ids, attention_mask=ids > 0).last_hidden_state
        packed = vectors.new_zeros(*real.shape, vectors.shape[-1])
        packed[real] = vectors[text, position]
        return packed


class PromptEncoder(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.text = TextEncoder(config) if config.text_layers else None
        self.project = projection(config.text_size if self.text else config.word_size, config.width)
        self.guide = QuestionGuide(config.width) if config.question_encoder else None

    def forward(self, prompt: Prompt, regions: Tensor, mask: Tensor) -> Tensor:
        """(B, P, D). The initial caption is not guided."""
        words = self.project(self.text(prompt) if self.text else prompt.pieces)
        if self.guide is None:
            return words
        return torch.where(prompt.slot[..., None] > 0, self.guide(words, regions, mask), words)
