"""Lists the licence of every package that the installer holds."""

from importlib.metadata import Distribution, distributions
from pathlib import Path

OPENING = """qc-assistant's own licence is in licence.txt. It comes with these packages.
Each one's full terms, and those of any library in it, are in its dist-info folder, under
python\\Lib\\site-packages. Python itself is under the PSF licence, and the Visual C++ runtime is
under Microsoft's terms for redistribution.
"""


def _licence(package: Distribution) -> str:
    """Packages give it in any of three ways."""
    facts = package.metadata
    classes = [x for x in facts.get_all("Classifier", []) if x.startswith("License ::")]
    named = "; ".join(x.rpartition(":: ")[2] for x in classes)
    own = (facts.get("License") or "see its folder").strip().splitlines()[0]
    return facts.get("License-Expression") or named or own


def listed(packages: Path) -> str:
    found = distributions(path=[str(packages)])
    lines = sorted((f"{x.name} {x.version}: {_licence(x)}" for x in found), key=str.lower)
    return "\n".join([OPENING, *lines, ""])
