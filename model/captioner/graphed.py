"""Greedy decoding with fixed shapes, so that on CUDA one recorded graph replays every step.

A step is some hundred tiny kernels, whose launches cost more than their work. Padding belongs to
no turn, so no step can attend to it, and the scores are those of the plain decoder.
"""

import torch
from torch import Tensor
from torch.nn.functional import pad

from model.captioner.decoder import Decoder, Memory
from model.captioner.inputs import Prompt, Steps

KEYS, TOKENS, PIECES, QUESTIONS = 640, 320, 192, 6
"""The most that the buffers hold: keys with the steps', printed tokens, pieces and questions."""


def _padded(memory: Memory) -> Memory:
    def to(size: int, tensor: Tensor, axis: int = 1) -> Tensor:
        return pad(tensor, (0, 0) * (tensor.ndim - 1 - axis) + (0, size - tensor.shape[axis]))

    return Memory(
        [(to(KEYS, keys, 2), to(KEYS, values, 2)) for keys, values in memory.past],
        to(KEYS, memory.turn),
        to(1 + TOKENS, memory.tokens),
        to(2 * TOKENS, memory.pointers),
        to(2 * TOKENS, memory.allowed),
        to(PIECES, memory.asked),
        to(QUESTIONS, to(TOKENS, memory.cues, 2)),
        Prompt(
            *(to(PIECES, part) for part in memory.prompt[:-2]),
            cues=memory.prompt.cues[:, :0, :0],  # the steps use only what was made of them
            cued=to(QUESTIONS, memory.prompt.cued),
        ),  # type: ignore[misc]
    )


def _tensors(memory: Memory) -> list[Tensor]:
    return [*(x for pair in memory.past for x in pair), *memory[1:-1], *memory.prompt]


class GraphedDecoder:
    """Stands in for the decoder in `beam_search`, with a beam of one."""

    def __init__(self, decoder: Decoder) -> None:
        self.config, self._decoder = decoder.config, decoder
        self._memory: Memory | None = None
        self._graph: torch.cuda.CUDAGraph | None = None

    def fits(self, memory: Memory) -> bool:
        steps = self.config.max_steps * self.config.max_questions
        sizes = memory.turn.shape[1] + steps, memory.tokens.shape[1] - 1, memory.asked.shape[1]
        few = memory.cues.shape[1] <= QUESTIONS
        return few and all(
            size <= most for size, most in zip(sizes, (KEYS, TOKENS, PIECES), strict=True)
        )

    def begin(self, memory: Memory) -> Memory:
        padded, device = _padded(memory), memory.turn.device
        if self._memory is None or self._memory.turn.device != device:
            self._memory, self._graph = _padded(memory), None
            self._steps = Steps(
                *torch.ones(len(Steps._fields), 1, 1, dtype=torch.long, device=device)
            )
            self._free = torch.zeros(1, dtype=torch.long, device=device)
            if device.type == "cuda":
                self._record()
        for buffer, tensor in zip(_tensors(self._memory), _tensors(padded), strict=True):
            buffer.copy_(tensor)
        self._free.fill_(memory.turn.shape[1])
        return self._memory

    def __call__(self, memory: Memory, steps: Steps) -> tuple[Tensor, Memory]:
        for buffer, tensor in zip(self._steps, steps, strict=True):
            buffer.copy_(tensor)
        if self._graph is None:
            return self._step(), memory
        self._graph.replay()
        return self._scores, memory

    def _step(self) -> Tensor:
        assert self._memory
        scores, grown = self._decoder(self._memory, self._steps)
        for kept, longer in zip(self._memory.past, grown.past, strict=True):
            for buffer, tensor in zip(kept, longer, strict=True):
                buffer.index_copy_(2, self._free, tensor[:, :, -1:])
        self._memory.turn.index_copy_(1, self._free, self._steps.turn)
        self._free.add_(1)
        return scores

    def _record(self) -> None:
        """If the driver will not record, the same step is simply run."""
        try:
            warming = torch.cuda.Stream()
            warming.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(warming):
                self._step()
            torch.cuda.current_stream().wait_stream(warming)
            graph = torch.cuda.CUDAGraph()
            # The recogniser may be using the GPU from another thread.
            with torch.cuda.graph(graph, capture_error_mode="thread_local"):
                self._scores = self._step()
            self._graph = graph
        except RuntimeError:
            self._graph = None
