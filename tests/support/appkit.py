"""Stands in for what pyttsx3 uses of macOS: a run loop, and a synthesiser that works within it."""

from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import soundfile


class Object:
    alloc = classmethod(lambda cls: cls())
    init = lambda self: self  # noqa: E731


def modules():
    """By name. A sentence is written as 100 samples a letter, unless it is stopped first."""
    due, stoppers = [], []

    class Synthesiser(Object):
        availableVoices = staticmethod(list)
        initWithVoice_ = setRate_ = lambda self, _: self
        speaking = None

        def setDelegate_(self, delegate):
            self.delegate = delegate

        def startSpeakingString_toURL_(self, text, path):
            soundfile.write(path, np.zeros(0), 8000, format="AIFF")
            self.speaking = text, path
            due.append(self.finish)

        def stopSpeaking(self):
            self.speaking = None

        def finish(self):
            if self.speaking:
                text, path = self.speaking
                soundfile.write(path, np.full(100 * len(text), 0.5), 8000, format="AIFF")
                self.delegate.speechSynthesizer_didFinishSpeaking_(self, True)

    class Stopper(Object):
        addRunLoopStopper_toRunLoop_ = staticmethod(lambda stopper, _: stoppers.append(stopper))
        removeRunLoopStopperFromRunLoop_ = staticmethod(lambda _: stoppers.pop())
        shouldRun = lambda self: not self.shouldStop  # noqa: E731

    loop, timer = Mock(), Mock()
    loop.currentRunLoop().runMode_beforeDate_ = lambda *_: bool(due) and not due.pop(0)()
    schedule = timer.scheduledTimerWithTimeInterval_target_selector_userInfo_repeats_
    schedule.side_effect = lambda _, target, *__: due.append(lambda: target.onPumpFirst_(None))
    helper = SimpleNamespace(
        PyObjCAppHelperRunLoopStopper=Stopper, stopEventLoop=lambda: [x.stop() for x in stoppers]
    )
    urls = SimpleNamespace(fileURLWithPath_=str)
    return {
        "objc": SimpleNamespace(python_method=lambda method: method, super=super),
        "AppKit": SimpleNamespace(NSSpeechSynthesizer=Synthesiser),
        "Foundation": Mock(NSObject=Object, NSRunLoop=loop, NSTimer=timer, NSURL=urls),
        "PyObjCTools": SimpleNamespace(AppHelper=helper),
        "PyObjCTools.AppHelper": helper,
    }
