"""The first run: a spoken, resumable download, the checks, and three commands."""

import time
from contextlib import closing

import pytest

from assistant.app.first_run import tour_marker
from assistant.core import phrases
from assistant.core.settings import Settings
from model.core.catalogue import LANGUAGE_MODEL
from model.runtime import hub
from tests.support.hub import Hub
from tests.support.running import SMALL, on_start, spy

TELL_AT_ONCE = """
import sys
if "assistant" in sys.orig_argv:
    import assistant.app.first_run
    assistant.app.first_run.SOONEST_SECONDS = 0
"""


@pytest.fixture(autouse=True)
def new_user(private_settings):
    tour_marker().unlink()


def test_the_download_is_told_survives_a_kill_and_leads_to_the_tour(
    launch, pulse, medicine_file, tmp_path
):
    cache = tmp_path / "hub"
    cache.mkdir()
    for folder in (
        hub.locate(name).parents[1]
        for name in (LANGUAGE_MODEL, Settings.features, Settings.extractor)
    ):
        (cache / folder.name).symlink_to(folder)
    with closing(Hub(Settings.whisper, hub.locate(Settings.whisper))) as server:
        env = {"HF_HUB_OFFLINE": "0", "HF_HUB_CACHE": str(cache), "HF_ENDPOINT": server.url}
        env |= on_start(tmp_path, TELL_AT_ONCE)
        server.stall_at = 100_000_000
        app = launch("--camera", medicine_file, *SMALL, env=env)
        app.spoken("notice", "I need to download my models, once: 290 megabytes")
        app.expect("notice", "34 percent downloaded", anywhere=True)
        app.type("\n")
        app.expect("notice", phrases.STILL_DOWNLOADING.format(percent=34))
        app.process.kill()
        app.ended_cleanly()

        app = launch("--camera", medicine_file, *SMALL, env=env)
        app.expect("notice", phrases.DOWNLOAD_RESUMES.format(size="190 megabytes"))
        app.type("skip\n")
        app.expect("notice", phrases.DOWNLOAD_SKIPPED)
        assert "11/2028" in app.ask("When does it expire?")["text"]
        app.close()

        server.stall_at = None
        app = launch("--camera", medicine_file, *SMALL, env=env)
        for said in (phrases.DOWNLOAD_DONE, phrases.TOUR, "The camera works. The microphone"):
            app.expect("notice", said)
        assert server.starts[0] == 0 and server.starts[-1] == 100_000_000
    app.spoken("description")
    time.sleep(0.6)
    pulse.say("When does it expire?")
    app.expect("answer", "11/2028")
    assert tour_marker().exists() and not app.events("error")


def test_a_failed_download_is_said_and_tried_again_next_time(launch, medicine_file, tmp_path):
    (tmp_path / "empty").mkdir()
    with closing(Hub("no/model", tmp_path / "empty")) as server:
        env = {"HF_HUB_OFFLINE": "0", "HF_HUB_CACHE": str(tmp_path), "HF_ENDPOINT": server.url}
        app = launch("--camera", medicine_file, *SMALL, env=env)
        app.spoken("error", phrases.DOWNLOAD_FAILED)
    assert "EXP 11/2028" in app.ask("read everything")["text"] and not tour_marker().exists()


def test_with_the_models_here_the_tour_uses_no_network_and_blocks_nothing(
    launch, medicine_file, tmp_path
):
    spied, report = spy(tmp_path)
    app = launch("--camera", medicine_file, *SMALL, "--rate", 80, **spied)
    app.expect("speech_start", phrases.TOUR)
    assert "11/2028" in app.ask("When does it expire?")["text"]
    app.expect("speech_end", phrases.TOUR, anywhere=True, stopped=True)
    assert "network" not in report()
