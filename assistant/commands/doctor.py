"""`qc-assistant doctor`: tries each part for real, and says how to mend what fails."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from assistant.commands.arguments import Invocation
from assistant.core import console, phrases
from assistant.core.cues import Cue
from assistant.core.settings import LoadedSettings, Settings, SettingsFile
from assistant.devices.audio import device_names
from assistant.devices.camera import Camera
from assistant.devices.camera_sources import camera_names, source_for
from assistant.devices.microphone import Microphone
from assistant.devices.processes import HelperError
from assistant.devices.screen_reader.link import ScreenReader
from assistant.devices.speaker import Speaker
from assistant.devices.voice import Voice
from assistant.hearing.endpointing import VoiceDetector
from assistant.hearing.recognisers import load_recogniser
from assistant.speech.sounds import tones
from assistant.window.link import check_window
from model.answering.models import Models
from model.core.catalogue import CPU_VLM, OPTIONAL_PARTS, SMALL_PARTS
from model.core.errors import InputError, ModelError, first_line, never_cancelled
from model.core.phrases import FLAWS, PARTS, sentence
from model.perception.quality import measure_quality
from model.runtime.device_choice import has_nvidia_driver
from model.vlm.exam import REPLY_TOKENS, TASKS
from model.vlm.messages import Message
from model.vlm.proposing import Proposal

Verdict = Literal["OK", "Limited", "Problem"]
DOWNLOAD = "Run qc-assistant download."
SERVER = "Check that it is running, and the settings vlm and vlm_name."
_LINUX = sys.platform == "linux"
SOUND = "Check that it is plugged in and allowed in the privacy settings."
SOUND += " Linux also needs the package libportaudio2." if _LINUX else ""
WINDOW = " On a Linux desktop, scripts/run installs what it needs." if _LINUX else ""
VOICE = (
    "Install the package espeak-ng." if _LINUX else "Add a voice in the system's speech settings."
)


class Result(NamedTuple):
    verdict: Verdict
    detail: str


def run(call: Invocation) -> int:
    if call.given.list:
        return _list_devices()
    problems = 0
    for name, check, remedy in _checks(call):
        try:
            verdict, detail = check()
        except (HelperError, InputError, ModelError) as error:
            verdict, detail = "Problem", f"{first_line(error).rstrip('.')}. {remedy}"
        problems += verdict == "Problem"
        console.result(f"{verdict}: {name}. {sentence(detail.strip())}")
    console.result(
        f"Problems to mend: {problems}." if problems else "Everything that is needed works."
    )
    return 1 if problems else 0


def _checks(call: Invocation) -> Iterator[tuple[str, Callable[[], Result], str]]:
    _, settings, store, loaded = call
    models = Models(settings, lambda _: None)
    yield "settings", partial(_settings, store, loaded), "Mend or delete that file."
    yield "camera", partial(_camera, settings), "Choose another with --camera."
    yield "microphone", partial(_microphone, settings), SOUND
    yield "voice", partial(_voice, settings), VOICE
    yield "speaker", partial(_speaker, settings), SOUND
    yield "screen reader", partial(_screen_reader, settings), ""
    yield "window", _window, ""
    yield "GPU", partial(_gpu, models), ""
    yield "speech model", partial(_recogniser, settings), DOWNLOAD
    if settings.server and settings.answerer != "captioner":
        yield "model server", partial(_server, settings), SERVER
        models = Models(replace(settings, vlm=CPU_VLM, vlm_role="assists"), lambda _: None)
    models.inform = console.note
    for part in (
        "ocr",
        "captioner",
        "vlm",
        "language",
        "utterances",
        *SMALL_PARTS,
        *OPTIONAL_PARTS,
    ):
        yield f"{PARTS[part]} model", partial(_model, models, part), ""


def _settings(store: SettingsFile, loaded: LoadedSettings) -> Result:
    if loaded.problem:
        raise InputError(loaded.problem)
    return Result("OK", f"The file {'is' if store.path.exists() else 'will be'} {store.path}")


def _camera(settings: Settings) -> Result:
    with closing(Camera(source_for(settings.camera))) as camera:
        while camera.newest() is None and not camera.fault:
            time.sleep(0.05)
        time.sleep(0 if camera.fault else 1)  # its exposure takes a moment to settle
        frame = camera.newest()
        if frame is None:
            raise InputError(camera.fault.removesuffix(phrases.KEEP_TRYING))
    size = f"{frame.shape[1]} by {frame.shape[0]} pixels."
    flaw = measure_quality(frame).flaw
    return Result("Limited", f"{size} {FLAWS[flaw]}") if flaw else Result("OK", size)


def _named(found: bool, warning: str, detail: str) -> Result:
    return Result("OK", detail) if found else Result("Limited", f"{warning} See doctor --list.")


def _microphone(settings: Settings) -> Result:
    with closing(Microphone(settings.microphone)) as microphone:
        samples = np.concatenate([microphone.read().samples for _ in range(15)])
    if not samples.any() and microphone.found_named:
        return Result(
            "Limited", f"The device {microphone.name} is silent. Check that it is not muted."
        )
    return _named(microphone.found_named, phrases.OTHER_MICROPHONE, f"Using {microphone.name}")


def _voice(settings: Settings) -> Result:
    with closing(Voice(settings.voice)) as voice:
        voice.synthesise(phrases.VOICE_TEST, settings.rate)
        if not voice.is_neural:
            installed = f"{len(voice.names())} voices are installed"
            return _named(voice.found_named, phrases.OTHER_VOICE, installed)
        needs = f"{phrases.OTHER_VOICE} It needs the program espeak-ng. {DOWNLOAD}"
        return _named(voice.found_named, needs, f"Using {settings.voice}")


def _speaker(settings: Settings) -> Result:
    with closing(Speaker(settings.speaker)) as speaker:
        speaker.play(tones(Cue.READY), threading.Event())
        return _named(
            speaker.found_named,
            phrases.OTHER_SPEAKER,
            f"Three notes were played on {speaker.open()}",
        )


def _screen_reader(settings: Settings) -> Result:
    with closing(ScreenReader()) as reader:
        name = reader.wait_until_known()
        if not name or settings.own_voice:
            return Result(
                "OK", f"{name or 'None'} is running, and the assistant uses its own voice"
            )
        untimed = " It does not tell when its speech ends, so press Enter to talk."
        untimed += phrases.why_not_hands_free(name)
        return Result("OK", f"Answers go through {name}.{'' if reader.reports_end else untimed}")


def _window() -> Result:
    try:
        check_window()
    except HelperError as error:
        return Result("Limited", f"It cannot open, so the terminal is used: {error}.{WINDOW}")
    return Result("OK", "It can open")


def _gpu(models: Models) -> Result:
    if models.device != "cpu":
        return Result("OK", f"Models run on {models.device}")
    why = "None is in use"
    if "device" in models.problems:
        why = f"It does not work: {models.problems['device'].rstrip('.')}. Update its driver"
    elif models.choice.device == "auto" and has_nvidia_driver():
        why = "PyTorch does not find it. Update its driver, and install qc-assistant again"
    return Result("Limited", f"{why}. Models run on the CPU, which is slower")


def _recogniser(settings: Settings) -> Result:
    VoiceDetector()
    load_recogniser(settings.recognizer, settings, "cpu", console.note)
    return Result("OK", f"Using {getattr(settings, settings.recognizer)}")


def _server(settings: Settings) -> Result:
    """It is asked to read a drawn picture, as a server can list a model that it cannot run."""
    from model.vlm.server import ServerRunner

    news: list[str] = []
    models, task = Models(settings, news.append), TASKS[0]
    models.inform = console.note
    vlm = models.vlm
    if vlm is None or not isinstance(vlm.runner, ServerRunner):
        raise ModelError(models.problems["vlm"])
    if vlm.fault:
        raise ModelError(vlm.fault)
    asked = [Message("user", task.question, task.scene())]
    reply = Proposal.of(vlm.stream(asked, REPLY_TOKENS, never_cancelled))
    model, role = vlm.runner.model, "leads" if vlm.leads else "assists"
    doubts = [] if task.is_met_by(reply.text) else ["It did not read a test picture."]
    doubts += [] if model.listed else ["It does not list that name, and may be using another."]
    detail = " ".join([f"It answers with {model.short_name}, which {role}.", *doubts, *news])
    return Result("Limited" if doubts else "OK", detail)


def _model(models: Models, part: str) -> Result:
    loaded = getattr(models, part)
    if part not in models.problems:
        return (
            Result("OK", "It loads")
            if loaded
            else Result("Limited", "It is turned off in the settings")
        )
    remedy = (
        "Install qc-assistant again, with the paddleocr extra if you chose that."
        if part == "ocr"
        else DOWNLOAD
    )
    if part == "captioner" and "downloaded" not in models.problems[part]:
        remedy = "Check the checkpoint and features settings, or run qc-assistant download."
    other = " Another is used instead." if loaded else ""
    spare = part in (*OPTIONAL_PARTS, *SMALL_PARTS, "language", "utterances") or (
        part == "captioner" and models.choice.answerer == "auto"
    )
    verdict: Verdict = "Limited" if loaded or spare else "Problem"
    return Result(verdict, f"It did not load: {models.problems[part]}.{other} {remedy}")


def _list_devices() -> int:
    with closing(Voice()) as voice:
        listers: dict[str, Callable[[], list[str]]] = {
            "Camera": lambda: [f"{index}, {name}" for index, name in camera_names().items()],
            "Microphone": partial(device_names, "input"),
            "Speaker": partial(device_names, "output"),
            "Voice": voice.names,
        }
        for kind, names in listers.items():
            try:
                for name in names():
                    console.result(f"{kind}: {name}")
            except HelperError as error:
                console.note(f"{kind}: cannot be listed: {error}")
    return 0
