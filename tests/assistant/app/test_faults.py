"""Each fault is spoken, and survived. `launch` also checks for tracebacks and stray processes."""

import shutil
import signal
import subprocess
import time
from contextlib import closing

import pytest

from assistant.app.worker import Worker
from assistant.core import phrases
from assistant.core.messages import Job, JobFailed
from assistant.devices.microphone import Microphone
from model.core.catalogue import CPU_VLM
from model.runtime import hub
from tests.support.pictures import MEDICINE, label
from tests.support.pulse import wait_until
from tests.support.running import SMALL, on_start
from tests.support.stream import StreamCamera


def test_no_camera_no_microphone_and_broken_settings(launch, pulse, private_settings):
    private_settings.parent.mkdir(parents=True)
    private_settings.write_text("rate = [")
    pulse.unplug()
    app = launch("--camera", 97, *SMALL)
    for fault in (phrases.SETTINGS_BROKEN + phrases.MICROPHONE_SHUT, phrases.NO_CAMERA):
        app.spoken("error", fault, anywhere=True, stopped=False)
    app.spoken("ready", phrases.READY_TO_PRESS, anywhere=True)
    assert phrases.NO_MICROPHONE not in app.output  # it has not tried to open one
    app.type("\n")
    app.spoken("error", phrases.NO_MICROPHONE, stopped=False)
    app.type("What is this?\n")
    app.spoken("error", phrases.CANNOT_SEE)
    app.type("faster\n")
    app.spoken("error", phrases.SETTINGS_NOT_SAVED)
    pulse.plug_in()
    app.spoken("notice", phrases.MICROPHONE_BACK)
    assert private_settings.read_text() == "rate = ["


def test_a_busy_camera(launch, tmp_path):
    (tmp_path / "video97").touch()
    busy = "import assistant.devices.camera_sources as s"
    busy += f"; s.DEVICE_FOLDER = s.Path({str(tmp_path)!r})"
    app = launch("--camera", 97, *SMALL, env=on_start(tmp_path, busy))
    app.spoken("error", phrases.CAMERA_BUSY)


def test_a_camera_unplugged_or_frozen_and_then_back(launch):
    with closing(StreamCamera(label(MEDICINE))) as camera:
        app = launch("--camera", camera.url, *SMALL)
        app.expect("description")
        for state, fault in (("unplugged", phrases.CAMERA_LOST), ("frozen", phrases.CAMERA_FROZEN)):
            camera.state = state
            app.spoken("error", fault)
            app.type("When does it expire?\n")
            app.expect("error", phrases.CANNOT_SEE)
            camera.state = "working"
            app.spoken("notice", phrases.CAMERA_BACK)
            assert app.ask("When does it expire?")["text"] == "The expiry date is 11/2028."


def only_48_khz(folder):
    """Makes the device refuse all but 48 kHz stereo, as some hardware does."""
    return on_start(
        folder,
        """
import sys
if "assistant.devices.microphone" in sys.orig_argv:
    import sounddevice
    real = sounddevice.InputStream
    def strict(**options):
        if options["samplerate"] != 48000 or options["channels"] != 2:
            raise sounddevice.PortAudioError("Invalid sample rate")
        return real(**options)
    sounddevice.InputStream = strict
""",
    )


@pytest.mark.parametrize("pulse", [{"rate": 48000}], indirect=True)
def test_a_48_khz_microphone_unplugged_and_then_back(launch, pulse, medicine_file, tmp_path):
    app = launch("--camera", medicine_file, *SMALL, env=only_48_khz(tmp_path))
    app.spoken("description")
    pulse.unplug()
    app.spoken("error", phrases.MICROPHONE_LOST)
    pulse.plug_in()
    app.spoken("notice", phrases.MICROPHONE_BACK)
    time.sleep(0.6)
    pulse.say("When does it expire?")
    app.expect("answer", "11/2028")


def test_a_stalled_microphone_is_an_error_not_a_hang(pulse):
    from assistant.devices.processes import HelperError

    with closing(Microphone()) as microphone:
        microphone.read()
        microphone._child._process.send_signal(signal.SIGSTOP)
        with pytest.raises(HelperError, match="stopped responding"):
            for _ in range(1000):
                microphone.read()


def test_no_voice(launch, pulse, medicine_file, overhear, tmp_path):
    env = on_start(tmp_path, "import sys; sys.modules['pyttsx3'] = None")
    with pulse.recording() as recorded:
        app = launch("--camera", medicine_file, *SMALL, env=env)
        app.expect("error", phrases.NO_VOICE)
        app.expect("ready")
        assert "voice" in overhear(recorded()[: 16000 * 12]).lower()
    app.ask("When does it expire?")
    wait_until(lambda: "The expiry date is 11/2028." in app.output)


def test_the_sound_server_dies(launch, pulse, medicine_file):
    app = launch("--camera", medicine_file, *SMALL)
    app.spoken("ready")
    pulse.close()
    assert "11/2028" in app.ask("When does it expire?")["text"]
    app.expect("error", phrases.NO_SPEAKER, anywhere=True)
    app.expect("error", phrases.MICROPHONE_LOST, anywhere=True)


def test_a_corrupt_and_a_missing_model(launch, medicine_file, tmp_path):
    source = hub.locate(CPU_VLM)
    cached = tmp_path / "hub" / source.parents[1].name
    shutil.copytree(source.parents[1] / "refs", cached / "refs")
    ignore = shutil.ignore_patterns("*.safetensors")
    snapshot = shutil.copytree(source, cached / "snapshots" / source.name, ignore=ignore)
    (snapshot / "model.safetensors").write_bytes(b"cut short")
    app = launch("--camera", medicine_file, env={"HF_HUB_CACHE": str(tmp_path / "hub")})
    app.spoken("error", phrases.CANNOT_HEAR)
    app.spoken("error", "picture answering model is missing or damaged", anywhere=True)
    app.expect("description", "Velmarin", anywhere=True)
    assert app.ask("When does it expire?")["text"] == "The expiry date is 11/2028."
    assert "qc-assistant download" in app.ask("What shape is it?")["text"]


def test_five_questions_in_100_ms_get_one_answer_to_the_last(launch, medicine_file):
    app = launch("--camera", medicine_file)
    app.expect("ready")
    for question in ("Who makes it", "What colour is it", "What kind is it", "What's it called"):
        app.type(question + "?\n")
        time.sleep(0.02)
    assert app.ask("When does it expire?")["text"] == "The expiry date is 11/2028."
    app.ask("When was it made?")
    assert len(app.events("answer")) == 2


@pytest.mark.parametrize(
    ("event", "delay"), [("notice", 0), ("speech_start", 0), ("speech_end", 1.5), ("ready", 1)]
)
def test_ctrl_c_at_any_moment(launch, medicine_file, event, delay):
    app = launch("--camera", medicine_file)
    app.expect(event)
    time.sleep(delay)
    app.process.send_signal(signal.SIGINT)
    assert app.ended_cleanly() == 130


def test_a_closed_standard_input_is_not_the_end_and_a_kill_leaves_no_helper(launch, medicine_file):
    app = launch("--camera", medicine_file, *SMALL, stdin=subprocess.DEVNULL)
    app.spoken("description", "Velmarin")
    assert app.process.poll() is None and len(app.survivors()) >= 4
    app.process.kill()
    assert app.ended_cleanly() == -signal.SIGKILL


def test_a_job_that_breaks_is_reported():
    class Broken:
        def do(self, job, check):
            raise ZeroDivisionError

    posted = []
    worker = Worker(Broken(), lambda event: (posted.append(event), worker.close()))
    worker.start(Job(1, "question", "What is this?"))
    worker.run()
    assert posted == [JobFailed(1, phrases.FAILED)]
