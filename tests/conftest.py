import hashlib
import os
from contextlib import ExitStack, closing

import numpy as np
import pytest
from hypothesis import settings

from model.runtime import hub

hub.quieten_libraries()
hub.go_offline()

from assistant.app.first_run import remember_tour  # noqa: E402
from assistant.conversation.commands import EXPECTED_WORDS  # noqa: E402
from assistant.core.settings import Settings, default_path  # noqa: E402
from model.answering.models import Models  # noqa: E402
from model.captioner.language import Language  # noqa: E402
from model.core.catalogue import LANGUAGE_MODEL  # noqa: E402
from model.perception.perceiver import read_scene  # noqa: E402
from model.runtime.encoders import encoder_in  # noqa: E402
from tests.support import pictures  # noqa: E402
from tests.support.desktop import Desktop  # noqa: E402
from tests.support.person import Person  # noqa: E402
from tests.support.pulse import Pulse  # noqa: E402
from tests.support.running import ROOT, Live  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=150, database=None
)
settings.load_profile("seeded")

SLOW_FIXTURES = {"models", "language", "transcribe", "overhear", "person", "shared", "side_install"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "pulse" in item.fixturenames or item.path.name == "test_sight.py":
            item.add_marker(pytest.mark.live)
        if item.get_closest_marker("live") or SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def private_settings(tmp_path, tmp_path_factory, monkeypatch):
    data = str(tmp_path_factory.mktemp("data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    for name in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, data)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)  # the developer's own desktop is left alone
    remember_tour()
    return default_path()


@pytest.fixture(scope="session")
def models():
    """Many tests draw the same picture, and the real OCR is run on each only once."""
    models = Models(Settings(), lambda _: None)
    models.ocr.detect, models.ocr.recognise = (
        _once_for_each_picture(models.ocr.detect, 100),
        _once_for_each_picture(models.ocr.recognise, 10_000),
    )
    return models


def _once_for_each_picture(read, most):
    kept = {}

    def remembering(image, *rest):
        key = image.shape, hashlib.sha1(np.ascontiguousarray(image)).digest(), rest
        kept[key] = result = kept.pop(key, None) or read(image, *rest)
        if len(kept) > most:
            kept.pop(next(iter(kept)))
        return result

    return remembering


@pytest.fixture(scope="session")
def language():
    return Language(encoder_in(hub.locate(LANGUAGE_MODEL)))


@pytest.fixture(scope="session")
def see(models):
    """The Scene of a rendered label, through real OCR."""
    return lambda lines, **options: read_scene(models, pictures.label(lines, **options))


@pytest.fixture(scope="session")
def medicine_file(tmp_path_factory):
    return pictures.save(pictures.label(pictures.MEDICINE), tmp_path_factory.mktemp("p") / "m.png")


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the shared photos and recordings are not here")
    return folder


@pytest.fixture(scope="session")
def transcribe():
    from assistant.hearing.recognisers import load_recogniser

    return load_recogniser("whisper", Settings(), "cpu", print, EXPECTED_WORDS).transcribe


@pytest.fixture(scope="session")
def person():
    """Words as 16 kHz samples, in a voice that is more like a user's than espeak's is."""
    return Person()


@pytest.fixture(scope="session")
def overhear():
    """Transcribes the assistant's speech with stock Whisper, which shares no code with the app."""
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    folder = hub.locate(Settings.whisper)
    processor = WhisperProcessor.from_pretrained(folder)
    network = WhisperForConditionalGeneration.from_pretrained(folder)

    def overhear(samples):
        samples = np.pad(samples[(np.abs(samples) > 0.01).argmax() :], 4000)
        features = processor(samples, sampling_rate=16000, return_tensors="pt").input_features
        tokens = network.generate(features, language="en", max_new_tokens=60, num_beams=3)
        return processor.decode(tokens[0], skip_special_tokens=True)

    return overhear


@pytest.fixture
def pulse(request, monkeypatch):
    with closing(Pulse(**getattr(request, "param", {}))) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def desktop(pulse):
    with closing(Desktop()) as desktop:
        yield desktop


@pytest.fixture
def launch(tmp_path, pulse):
    """Starts the real program. At the end it is stopped, and must leave no process or traceback."""
    with ExitStack() as stack:

        def start(*arguments, **options):
            live = Live(tmp_path, "--rate", 400, *arguments, **options)
            return stack.enter_context(closing(live))

        yield start


@pytest.fixture
def side_install():
    """The folder of a package that `scripts/test` installs beside the environment."""

    def find(name):
        folder = ROOT / ".venv" / name
        if not folder.is_dir() and not os.environ.get("CI"):
            pytest.skip(f"{name} is installed by scripts/test")
        return folder

    return find
