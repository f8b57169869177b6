"""Which models a server has, and which of them is to be used."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import openai

from model.core import phrases
from model.core.servers import Address, is_cloud_model
from model.vlm.exam import is_known_to_lead
from model.vlm.runner import RunnerError

NAMES_SAID, LONGEST_NAME = 5, 60


class ServedModel(NamedTuple):
    name: str
    weights: str
    """Whatever the server tells of them, such as their digest or size."""
    in_cloud: bool
    listed: bool = True

    @property
    def short_name(self) -> str:
        """llama-server may give a file's whole path."""
        last = self.name.replace("\\", "/").rpartition("/")[2]
        return "".join(filter(str.isprintable, last))[:LONGEST_NAME]


async def list_models(client: openai.AsyncOpenAI, address: Address) -> list[ServedModel] | None:
    """None from a server that keeps no list."""
    try:
        listing: Any = await client.get("/models", cast_to=object)
    except openai.NotFoundError:
        return None
    tags = await _ollama_tags(client, address)
    models = []
    for entry in listing["data"] or ():
        name = entry["id"]
        tag = tags.get(name, {})
        weights = json.dumps([tag.get("digest"), entry.get("meta"), entry.get("root")])
        in_cloud = is_cloud_model(name) or bool(tag.get("remote_host"))
        models.append(ServedModel(name, weights, in_cloud))
    return models


async def _ollama_tags(client: openai.AsyncOpenAI, address: Address) -> dict[str, Any]:
    """Only Ollama's own list shows a cloud model that was copied under another name."""
    with suppress(openai.APIError, LookupError, TypeError, ValueError):
        url = f"{address.url.removesuffix('/v1')}/api/tags"
        tags: Any = await client.get(url, cast_to=object)
        return {tag["name"]: tag for tag in tags["models"]}
    return {}


def choose_model(models: Sequence[ServedModel] | None, wanted: str) -> ServedModel:
    """With no name, it is the only one, or the first Qwen3-VL. It is never one in the cloud."""
    if wanted:
        spellings = wanted.casefold(), f"{wanted.casefold()}:latest"
        unlisted = ServedModel(wanted, json.dumps(models), is_cloud_model(wanted), listed=False)
        return next((x for x in models or () if x.name.casefold() in spellings), unlisted)
    if not models:
        raise RunnerError(phrases.SERVER_NOT_FOUND if models is None else phrases.SERVER_NO_MODELS)
    local = [x for x in models if not x.in_cloud and "embed" not in x.name.lower()]
    leaders = [x for x in local if is_known_to_lead(x.short_name)]
    if leaders or len(local) == 1:
        return (leaders or local)[0]
    raise RunnerError(phrases.SERVER_WHICH_MODEL.format(names=names_of(models)))


def names_of(models: Sequence[ServedModel]) -> str:
    return phrases.listed([model.short_name for model in models[:NAMES_SAID]])
