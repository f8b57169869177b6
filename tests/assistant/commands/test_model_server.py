"""Naming a model server: by flag, in the settings dialog, and to `doctor`."""

from contextlib import closing
from dataclasses import asdict, replace

import pytest

from assistant.cli import main
from assistant.commands import doctor
from assistant.commands.arguments import Invocation, parse
from assistant.core import phrases
from assistant.core.messages import Notice
from assistant.core.settings import Settings, SettingsFile
from assistant.window.link import Window
from tests.support.model_server import ModelServer, answers, says


@pytest.mark.parametrize(
    ("flags", "mistake"),
    [
        (["--vlm", "me:s3cret@localhost:11434"], "must start with http"),
        (["--vlm", "http://localhost/?key=s3cret"], "a key goes in"),
        (["--vml", "http://me:s3cret@localhost"], "unrecognized"),
        (["--vml=http://me:s3cret@localhost"], "unrecognized"),
        (["--vlm-role", "boss"], "auto, leads, assists"),
        (["--vlm-name", "qwen3-vl"], "give its address with --vlm"),
    ],
)
def test_a_bad_flag_is_explained_and_no_password_is_shown(capsys, monkeypatch, flags, mistake):
    monkeypatch.setattr("assistant.cli._prepare_output", lambda: None)
    monkeypatch.setattr("assistant.core.console.last_words", print)
    assert main(["doctor", *flags]) == 2
    shown = capsys.readouterr().out
    assert mistake in shown and "s3cret" not in shown


def test_a_bad_address_in_the_file_uses_no_server(tmp_path):
    (path := tmp_path / "settings.toml").write_text('vlm = "den:8080"\nvlm_role = "Leads"')
    loaded = SettingsFile(path).load()
    assert (loaded.settings, loaded.bad_names) == (Settings(vlm_role="leads"), ("vlm",))


@pytest.mark.parametrize(
    ("reply", "status", "line"),
    [
        (says("58273"), 0, "OK: model server. It answers with qwen3-vl:4b-instruct, which leads."),
        (says("A cat."), 0, "It did not read a test picture."),
        (answers(503), 1, "Problem: model server. The model server is busy"),
    ],
)
def test_doctor_has_the_server_read_a_picture(monkeypatch, reply, status, line):
    shown, checks, store = [], doctor._checks, SettingsFile()
    monkeypatch.setattr(doctor, "_checks", lambda x: [y for y in checks(x) if "server" in y[0]])
    monkeypatch.setattr("assistant.core.console.result", shown.append)
    with closing(ModelServer()) as server:
        server.reply, settings = reply, Settings(vlm=server.url, device="cpu")
        assert doctor.run(Invocation(parse(["doctor"]), settings, store, store.load())) == status
    assert line in shown[0]


def test_the_dialog_takes_a_server_by_keyboard_and_shows_no_password(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from assistant.window.settings_dialog import LABELS, SettingsDialog

    application = QApplication.instance() or QApplication([])
    dialog = SettingsDialog(None, asdict(Settings(vlm="http://me:s3cret@localhost:1")))
    dialog.show()
    assert QTest.qWaitForWindowActive(dialog) and not dialog.changes()
    QTest.keyClick(dialog, "d", Qt.AltModifier)
    assert application.focusWidget().text() == "http://localhost:1"
    for shortcut, text in (("d", "http://localhost:11434"), ("n", "mine")):
        QTest.keyClick(dialog, shortcut, Qt.AltModifier)
        QTest.keyClick(application.focusWidget(), "a", Qt.ControlModifier)
        QTest.keyClicks(application.focusWidget(), text)
    QTest.keyClick(dialog, "o", Qt.AltModifier)
    QTest.keyClick(application.focusWidget(), Qt.Key_Down)
    wanted = {"vlm": "http://localhost:11434", "vlm_name": "mine", "vlm_role": "leads"}
    assert dialog.changes() == wanted
    dialog.close()
    assert len({label.partition("&")[2][0].lower() for label in LABELS.values()}) == len(LABELS)


def test_a_change_of_model_says_when_it_takes_effect():
    posted, served = [], Settings(vlm="http://localhost:1")
    with closing(Window(Settings(), posted.append, wanted=False)) as window:
        for settings in (Settings(rate=200), served, replace(served, rate=200), Settings()):
            window.configure(settings)
    assert posted == [Notice(phrases.MODEL_AT_NEXT_START)]
