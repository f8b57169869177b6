"""The ablations, and what the papers report for them."""

from typing import NamedTuple


class Ablation(NamedTuple):
    name: str
    config: str
    strategy: str = "auto"
    against: str = ""
    """The row that it differs from in one thing."""


REPEATED = "GQAM"
"""It always gets three seeds or more, which show the noise."""
ABLATIONS = (
    Ablation("M4C-Captioner", "m4c-captioner"),
    Ablation("ControlM4CC", "control-m4cc", against="M4C-Captioner"),
    Ablation("GQAM without GE", "gqam-without-ge", against="ControlM4CC"),
    Ablation("GQAM", "gqam", against="GQAM without GE"),
    Ablation("Plus depth", "gqam-depth", against="GQAM"),
    Ablation("Plus DeFUM", "gqam-defum", against="Plus depth"),
    Ablation("Plus concepts", "gqam-concepts", against="Plus DeFUM"),
    Ablation("Plus SgAM", "full", against="Plus concepts"),
    Ablation("GQAM, pseudo", "gqam", "pseudo", against="GQAM"),
    Ablation("GQAM, rand", "gqam", "rand", against="GQAM"),
)

# BLEU-4, CIDEr and AnsRecall. Qc-TextCap's are from its Tables 2 and 3, and DEVICE's from its
# Table 4. DEVICE has no questions, so its baseline stands where GQAM does for us.
PUBLISHED: dict[str, dict[str, tuple[float, ...]]] = {
    "ControlTextCaps": {
        "M4C-Captioner": (8.98, 102.41),
        "ControlM4CC": (23.81, 215.45, 46.56),
        "GQAM without GE": (25.24, 229.55, 47.14),
        "GQAM": (25.66, 231.74, 50.92),
        "GQAM, pseudo": (14.72, 143.36, 49.47),
        "GQAM, rand": (26.13, 238.20, 51.27),
    },
    "ControlVizWiz": {
        "M4C-Captioner": (8.90, 91.08),
        "ControlM4CC": (23.32, 195.94, 33.24),
        "GQAM without GE": (25.03, 210.60, 33.39),
        "GQAM": (24.33, 201.35, 34.62),
        "GQAM, pseudo": (15.67, 140.08, 34.70),
        "GQAM, rand": (26.79, 223.23, 33.72),
    },
    "DEVICE on TextCaps": {
        "GQAM": (24.9, 105.3),
        "Plus depth": (25.6, 109.8),
        "Plus DeFUM": (26.1, 113.9),
        "Plus concepts": (27.4, 115.9),
        "Plus SgAM": (27.6, 117.1),
    },
}
PUBLISHED_METRICS = ("BLEU-4", "CIDEr", "AnsRecall")
CAVEAT = (
    "The papers' data, OCR and features differ from ours, so compare the steps between rows, and"
    " not the figures. On ControlVizWiz the paper's strategies are those of GQAM without GE."
    " DEVICE has no questions: its figure in the row of GQAM is its own baseline."
)
