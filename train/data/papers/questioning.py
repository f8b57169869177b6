"""Has T5 write a question for each piece of scene text, and keeps those that it can answer."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from model.runtime import hub
from train.data.papers.scene_text import is_printed

_PROMPTS = (
    'Context: {caption}\n\nWhat question would be answered by "{answer}"?',
    'Generate a question whose answer is "{answer}".\n'
    "Context: {caption}\nAnswer: {answer}\nQuestion:",
)
BATCH, MOST_PIECES = 64, 24


class Questioner:
    def __init__(self, name: str, device: str) -> None:
        folder = hub.ensure(name)
        self._tokenizer: Any = AutoTokenizer.from_pretrained(folder, local_files_only=True)
        network = AutoModelForSeq2SeqLM.from_pretrained(folder, local_files_only=True)
        self._network: Any = network.to(device).eval()  # T5 overflows in half precision

    def ask(self, wanted: Sequence[tuple[str, str]]) -> list[str]:
        """For each caption and answer, a question that leads T5 back to it, or else nothing."""
        questions = [""] * len(wanted)
        for prompt in _PROMPTS:
            left = [(n, *wanted[n]) for n, question in enumerate(questions) if not question]
            asked = self._reply([prompt.format(caption=x, answer=y) for _, x, y in left])
            pairs = list(zip(left, asked, strict=True))
            answers = self._reply([f"{x}\n\nQuestion: {y}\nAnswer:" for (_, x, _), y in pairs])
            for ((n, _, answer), question), given in zip(pairs, answers, strict=True):
                if question.endswith("?") and is_printed(given, [answer]):
                    questions[n] = question
        return questions

    @torch.no_grad()
    def _reply(self, prompts: list[str]) -> list[str]:
        replies: dict[str, str] = {}
        ordered = sorted(set(prompts), key=lambda prompt: (len(prompt), prompt))
        for start in range(0, len(ordered), BATCH):
            batch = ordered[start : start + BATCH]
            inputs = self._tokenizer(batch, return_tensors="pt", padding=True, truncation=True)
            pieces = self._network.generate(
                **inputs.to(self._network.device), max_new_tokens=MOST_PIECES, do_sample=False
            )
            said = self._tokenizer.batch_decode(pieces, skip_special_tokens=True)
            replies.update(zip(batch, said, strict=True))
        return [replies[prompt].strip() for prompt in prompts]
