"""The settings that a user changes from day to day. Most models are chosen in the file."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QMessageBox,
    QScrollArea,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from assistant.core.settings import CAMERA_INDEX, RANGES, checked
from model.core.servers import without_password

LABELS = {
    "camera": "&Camera",
    "facing": "The camera &faces",
    "hints": "&Aiming hints",
    "microphone": "&Microphone",
    "listening": "&Listening",
    "wake_word": "&Wake word",
    "headset": "I wear &headphones",
    "interrupt": "My voice may &interrupt, even without headphones",
    "speaker": "&Speaker",
    "voice": "&Voice",
    "rate": "Speech &rate, in words a minute",
    "own_voice": "&Use this voice, not my screen reader",
    "type_size": "&Type size, in percent",
    "high_contrast": "Hi&gh contrast",
    "talk_key": "Hot key to tal&k",
    "stop_key": "Hot key to sto&p",
    "vlm": "Picture mo&del: auto, or a server's address",
    "vlm_name": "The model's &name on that server",
    "vlm_role": "The model's r&ole",
}
DEFAULT = {"": "The system's default"}
CHOICES = {
    "camera": {},
    "facing": {"auto": "Guess", "towards": "Towards me", "away": "Away from me"},
    "hints": {"words": "Words", "tones": "Tones", "off": "Off"},
    "microphone": DEFAULT,
    "listening": {"hands-free": "Hands-free", "push-to-talk": "Push to talk"},
    "speaker": DEFAULT,
    "voice": DEFAULT,
    "vlm_role": {"auto": "Decide by a test", "leads": "It leads", "assists": "It assists"},
}
"""The devices are added when the app has listed them, which takes a moment."""

Control = QComboBox | QCheckBox | QSpinBox | QLineEdit


class SettingsDialog(QDialog):
    def __init__(self, parent: QWidget, settings: dict[str, Any]) -> None:
        super().__init__(parent)
        self.setWindowTitle("qc-assistant settings")
        self._settings = {**settings, "vlm": without_password(settings["vlm"])}
        self._controls = {name: self._control(name) for name in LABELS}
        form = QFormLayout(fields := QWidget())
        form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        for name, control in self._controls.items():
            control.setAccessibleName(LABELS[name].replace("&", ""))
            if isinstance(control, QCheckBox):
                form.addRow(control)
            else:
                form.addRow(LABELS[name], control)
        scroller = self._scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(fields)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Save | standard.Cancel)
        buttons.accepted.connect(self._save)
        buttons.rejected.connect(self.reject)
        page = QVBoxLayout(self)
        page.addWidget(scroller)
        page.addWidget(buttons)
        wanted = fields.sizeHint() * 1.15
        self.resize(wanted.boundedTo(self.screen().availableSize() * 0.9))
        self._controls["camera"].setFocus()
        for control in self._controls.values():
            control.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A shortcut can give the focus to a control that is scrolled out of sight."""
        if event.type() == QEvent.Type.FocusIn and isinstance(watched, QWidget):
            self._scroller.ensureWidgetVisible(watched)
        return False

    def _control(self, name: str) -> Control:
        value = self._settings[name]
        if name in CHOICES:
            box = QComboBox(minimumContentsLength=14)
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            index = name == "camera" and CAMERA_INDEX.fullmatch(value)
            current = {value: f"Camera {index[1]}" if index else value}
            for choice, shown in {
                **CHOICES[name],
                **({} if value in CHOICES[name] else current),
            }.items():
                box.addItem(shown, choice)
            box.setCurrentIndex(box.findData(value))
            return box
        if isinstance(value, bool):
            switch = QCheckBox(LABELS[name])
            switch.setChecked(value)
            return switch
        if name in RANGES:
            least, most = RANGES[name]
            return QSpinBox(minimum=least, maximum=most, singleStep=20, value=value)
        return QLineEdit(value)

    def offer(self, setting: str, names: dict[str, str]) -> None:
        box = self._controls[setting]
        assert isinstance(box, QComboBox)
        for value, name in names.items():
            if (known := box.findData(value)) >= 0:
                box.setItemText(known, name)
            else:
                box.addItem(name, value)

    def changes(self) -> dict[str, Any]:
        """Only what was changed, so that a flag for this run is not saved with it."""
        values = {name: checked(name, _value(control)) for name, control in self._controls.items()}
        return {name: value for name, value in values.items() if value != self._settings[name]}

    def _save(self) -> None:
        for name, control in self._controls.items():
            try:
                checked(name, _value(control))
            except ValueError as error:
                mistake = f"{control.accessibleName()} {error}."
                QMessageBox.warning(self, "A setting has a mistake", mistake)
                control.setFocus()
                return
        self.accept()


def _value(control: Control) -> Any:
    if isinstance(control, QComboBox):
        return control.currentData()
    if isinstance(control, QCheckBox):
        return control.isChecked()
    return control.value() if isinstance(control, QSpinBox) else control.text().strip()
