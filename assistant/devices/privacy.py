"""Whether the system's privacy settings keep a device from us. Opening it does not tell why."""

import sys
from contextlib import suppress
from typing import Literal

Kind = Literal["webcam", "microphone"]
CONSENT = r"Software\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore"
AUTHORISED = 3
"""Any other status on macOS is a refusal, or a request that the user has yet to answer."""


def is_withheld(kind: Kind) -> bool:
    if sys.platform == "win32":
        import winreg

        # There is a switch for the computer, one for the user, and one for desktop programs.
        for root in (winreg.HKEY_LOCAL_MACHINE, winreg.HKEY_CURRENT_USER):
            for key in (rf"{CONSENT}\{kind}", rf"{CONSENT}\{kind}\NonPackaged"):
                with suppress(OSError), winreg.OpenKey(root, key) as opened:
                    if winreg.QueryValueEx(opened, "Value")[0] == "Deny":
                        return True
    elif sys.platform == "darwin":
        import AVFoundation as av

        media = av.AVMediaTypeVideo if kind == "webcam" else av.AVMediaTypeAudio
        return bool(av.AVCaptureDevice.authorizationStatusForMediaType_(media) != AUTHORISED)
    return False


def may_see_screen() -> bool:
    """Without leave, macOS gives a picture of the wallpaper. Asking lists us in its settings."""
    if sys.platform == "darwin":
        import Quartz

        return bool(
            Quartz.CGPreflightScreenCaptureAccess() or Quartz.CGRequestScreenCaptureAccess()
        )
    return True
