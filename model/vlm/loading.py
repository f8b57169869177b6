"""From the user's choice to a `Vlm`, and what they must be told of that choice."""

from collections.abc import Callable, Iterator
from functools import partial

from model.core import phrases
from model.core.catalogue import CPU_VLM, GPU_VLMS, ModelChoice
from model.core.servers import Address, is_cloud_model
from model.runtime.loading import Loader
from model.vlm.ladder import check_room, local_vlms
from model.vlm.local import load_runner
from model.vlm.runner import Runner
from model.vlm.vlm import Vlm


def announcements(choice: ModelChoice) -> Iterator[str]:
    """Where pictures will go, if they are to leave this computer."""
    if (server := choice.server) and choice.answerer != "captioner":
        if not server.is_this_computer:
            yield phrases.SERVER_ELSEWHERE.format(host=server.host)
        if is_cloud_model(choice.vlm_name):
            yield phrases.CLOUD_MODEL


def vlm_loaders(
    models: Loader, inform: Callable[[str], None], load_stand_in: Callable[[], Runner | None]
) -> list[Callable[[], Vlm]]:
    """In order of preference. A server that is down still loads, so that it is tried again."""
    choice, device, notify = models.choice, models.device, models.notify
    names = local_vlms(choice, device)

    def served(address: Address) -> Vlm:
        from model.vlm.server import ServerRunner

        runner = ServerRunner(address, choice.vlm_name, notify)
        return Vlm(runner, choice.vlm_role, load_stand_in, notify, inform)

    def local(name: str) -> Vlm:
        if choice.vlm == "auto" and name in GPU_VLMS:
            check_room(name, device)
        last_resort = name == CPU_VLM and len(loaders) > 1
        runner = load_runner(name, device, choice.int8, notify)
        role = "assists" if last_resort else choice.vlm_role
        return Vlm(runner, role, load_stand_in, notify, inform)

    loaders: list[Callable[[], Vlm]] = [partial(served, choice.server)] if choice.server else []
    loaders += [partial(local, name) for name in names]
    return loaders
