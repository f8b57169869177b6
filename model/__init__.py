"""From a picture and a question to a grounded answer. Knows no device, thread or window.

The names in `__all__` are the public interface. All other modules are internal.
"""

import os
from importlib import import_module
from typing import Any

# ONNX Runtime reports to Microsoft unless it finds this as it is imported. Every process of ours
# imports this package first, and helper processes inherit it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

_HOMES = {
    "Answer": "core.answer",
    "InputError": "core.errors",
    "ModelChoice": "core.catalogue",
    "ModelError": "core.errors",
    "Reader": "reader",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    """Imports on first use, so that the app can speak before the vision libraries load."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
