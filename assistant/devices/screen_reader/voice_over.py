"""VoiceOver, through its scripting interface.

Prism finds it only from a process with a window and a run loop. Where scripting is not allowed,
Prism then posts the text from that window, and does not say whether anyone heard it.
"""

import json
import subprocess


class VoiceOver:
    name, reports_end, speaking = "VoiceOver", False, False
    _refused = False
    """Scripting is off until the user allows it, and one complaint is enough."""

    def running(self) -> bool:
        if VoiceOver._refused:
            return False
        found = subprocess.run(["pgrep", "-x", "VoiceOver"], capture_output=True, check=False)
        return found.returncode == 0

    def output(self, text: str) -> None:
        script = f'Application("VoiceOver").output({json.dumps(text)})'
        command = ["osascript", "-l", "JavaScript", "-"]
        done = subprocess.run(command, input=script.encode(), capture_output=True, check=False)
        VoiceOver._refused = done.returncode != 0
        done.check_returncode()

    def braille(self, text: str) -> None:
        """It cannot braille without speaking."""

    def stop(self) -> None:
        self.output(" ")  # new output cuts the last one short

    def idle(self) -> None:
        pass
