"""Asks a model on an OpenAI-compatible server, such as Ollama, llama-server, LM Studio or vLLM."""

import base64
import io
import math
import time
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import openai
from PIL import Image

from model.core import phrases
from model.core.errors import CancelCheck
from model.core.pictures import shrink
from model.core.scene import Scene
from model.core.servers import Address, is_cloud_model
from model.vlm.connection import Arrivals, open_client, requested
from model.vlm.messages import Message, Piece
from model.vlm.runner import LARGE_SIDE, Identity, Reply, RunnerError
from model.vlm.sense import sensible, without_thoughts
from model.vlm.served_models import ServedModel, choose_model, list_models, names_of

LISTING_SECONDS = 10.0
FIRST_PIECE_SECONDS = 60.0
"""The server may have to load its model, and then read the picture."""
PAUSE_SECONDS, SECONDS_A_PIECE = 15.0, 1.0
"""A reply may fall this far behind a pace of one piece a second."""
LONGEST_TOKEN = 24
"""Characters. With the limit, it bounds the reply of a server that ignores the limit."""
JPEG_QUALITY, SHORTEST_SIDE = 90, 64
_OPTIONS = {
    "temperature": 0,
    "logprobs": True,
    "reasoning_effort": "none",
    "chat_template_kwargs": {"enable_thinking": False},
}
"""A model that thinks can spend its whole limit on that. A server may refuse any of these."""
_THOUGHTS = ("reasoning", "reasoning_content")
_BROKEN_OFF = ("error", "abort", "content_filter")


class ServerRunner:
    keeps_work = False
    adaptable = False
    model: ServedModel
    """Known once it has been identified."""

    def __init__(self, address: Address, name: str, notify: Callable[[str], None]) -> None:
        self._address, self._wanted, self._notify = address, name, notify
        self._options = dict(_OPTIONS)
        self._offered: list[ServedModel] | None = None
        self._cloud_announced = is_cloud_model(name)  # such a name is announced at the start

    @cached_property
    def _client(self) -> openai.AsyncOpenAI:
        return open_client(self._address)

    def identify(self, check: CancelCheck) -> Identity:
        async def request(arrivals: Arrivals[list[ServedModel] | None]) -> None:
            arrivals.put(await list_models(self._client, self._address))

        with requested(request) as arrivals:
            self._offered = arrivals.take(LISTING_SECONDS, check)
        model = self.model = choose_model(self._offered, self._wanted)
        if model.in_cloud and not self._cloud_announced:
            self._cloud_announced = True
            self._notify(phrases.CLOUD_MODEL)
        # llama-server answers to any name, so one that it does not list tells nothing.
        name = model.short_name if model.listed else ""
        return Identity(name, f"{self._address.url} {model.name} {model.weights}")

    def stream(self, messages: Sequence[Message], limit: int, check: CancelCheck) -> Reply:
        return sensible(without_thoughts(self._pieces(messages, limit, check)), limit)

    def _pieces(self, messages: Sequence[Message], limit: int, check: CancelCheck) -> Reply:
        check()
        with requested(partial(self._request, list(map(_as_json, messages)), limit)) as arrivals:
            piece, patience = arrivals.take(FIRST_PIECE_SECONDS, check), PAUSE_SECONDS
            while piece:
                yield piece
                started = time.monotonic()
                piece = arrivals.take(patience, check)
                waited = time.monotonic() - started
                patience = min(patience - waited + SECONDS_A_PIECE, PAUSE_SECONDS)

    async def _request(self, messages: Any, limit: int, arrivals: Arrivals[Piece | None]) -> None:
        """None marks the end of a whole reply."""
        room, said, thought = limit * LONGEST_TOKEN, False, False
        async with await self._open(messages, limit) as chunks:
            if "text/event-stream" not in chunks.response.headers.get("content-type", ""):
                raise RunnerError(phrases.SERVER_NONSENSE)
            async for chunk in chunks:
                if not chunk.choices:
                    continue
                choice = chunk.choices[0]
                text, end = getattr(choice.delta, "content", None) or "", choice.finish_reason
                if not isinstance(text, str):
                    raise RunnerError(phrases.SERVER_NONSENSE)
                thought |= any(getattr(choice.delta, x, "") for x in _THOUGHTS)
                said |= bool(text)
                if end and thought and not said:
                    raise RunnerError(phrases.SERVER_THINKS)
                cut_short = end == "length" or len(text) >= room
                if text or cut_short:
                    arrivals.put(Piece(text[:room], _probability(choice), cut_short))
                room -= len(text)
                if end in _BROKEN_OFF:
                    break
                if end or cut_short:
                    return arrivals.put(None)
        raise RunnerError(phrases.SERVER_DIED)

    async def _open(self, messages: Any, limit: int) -> Any:
        """An option that the server refuses by name is left out, now and from now on."""
        try:
            return await self._client.chat.completions.create(
                model=self.model.name,
                messages=messages,
                max_tokens=limit,
                stream=True,
                extra_body=dict(self._options),
            )
        except openai.NotFoundError:
            raise RunnerError(self._not_found()) from None
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            kept = {name: x for name, x in self._options.items() if name not in str(error.body)}
            if kept == self._options:
                raise
            self._options = kept
        return await self._open(messages, limit)

    def _not_found(self) -> str:
        if self.model.listed or self._offered is None:
            return phrases.SERVER_NOT_FOUND
        if not self._offered:
            return phrases.SERVER_NO_MODELS
        return phrases.SERVER_LACKS_MODEL.format(name=self._wanted, names=names_of(self._offered))


def _as_json(message: Message) -> dict[str, Any]:
    """The picture comes first, and always as the same bytes, so that a server can keep its work."""
    if message.scene is None:
        return {"role": message.role, "content": message.text}
    url = f"data:image/jpeg;base64,{base64.b64encode(_jpeg(message.scene)).decode()}"
    picture = {"type": "image_url", "image_url": {"url": url}}
    return {"role": message.role, "content": [picture, {"type": "text", "text": message.text}]}


def _jpeg(scene: Scene) -> bytes:
    """A very thin picture is stretched, as a model needs a few patches across."""
    picture = Image.fromarray(scene.orientation.apply(shrink(scene.image, LARGE_SIDE)))
    size = max(picture.width, SHORTEST_SIDE), max(picture.height, SHORTEST_SIDE)
    picture.resize(size).save(file := io.BytesIO(), "JPEG", quality=JPEG_QUALITY)
    return file.getvalue()


def _probability(choice: Any) -> float | None:
    tokens = getattr(choice.logprobs, "content", None) or ()
    logarithms = [token.logprob for token in tokens if isinstance(token.logprob, int | float)]
    return math.exp(min(0, *logarithms)) if logarithms else None
