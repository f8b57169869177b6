"""Puts the ablations' scores into tables, and says which differences are more than noise."""

from collections.abc import Mapping, Sequence
from statistics import mean

from scipy.stats import t

from train.core.tables import table
from train.scoring.ablations import ABLATIONS, CAVEAT, PUBLISHED, PUBLISHED_METRICS
from train.scoring.scorer import Scores

Results = Mapping[str, Sequence[Mapping[str, Scores]]]
"""For each ablation, for each seed, the scores for each kind of picture."""
_QUALITY = ("BLEU-4", "METEOR", "ROUGE-L", "CIDEr", "SPICE", "AnsRecall")
_DIVERSITY = ("Div-1", "Div-2", "SelfCIDEr")


def _values(results: Results, name: str, metric: str, kind: str = "all") -> list[float]:
    return [seed[kind][metric] for seed in results[name] if metric in seed[kind]]


def _mean(results: Results, name: str, metric: str) -> str:
    return f"{mean(values):.1f}" if (values := _values(results, name, metric)) else "None"


def _means(results: Results, wanted: Sequence[str]) -> str:
    metrics = [x for x in wanted if any(_values(results, name, x) for name in results)]
    rows = ([name, *(_mean(results, name, x) for x in metrics)] for name in results)
    return table(["Model", *metrics], rows)


def verdict(results: Results, name: str, against: str, kind: str) -> str:
    """The change in CIDEr, with its 95% interval from the spread of every row's seeds."""
    rows = {one: _values(results, one, "CIDEr", kind) for one in results}
    freedom = sum(len(row) - 1 for row in rows.values())
    variance = sum((x - mean(row)) ** 2 for row in rows.values() for x in row) / freedom
    error = (variance * (1 / len(rows[name]) + 1 / len(rows[against]))) ** 0.5
    gain, noise = mean(rows[name]) - mean(rows[against]), t.ppf(0.975, freedom) * error
    word = "Helps" if gain > noise else "Harms" if gain < -noise else "Does not help"
    return f"{word}: {gain:+.1f}, give or take {noise:.1f}"


def as_tables(results: Results) -> str:
    kinds = list(next(iter(results.values()))[0])
    steps = (
        [one.name, one.against, *(verdict(results, one.name, one.against, x) for x in kinds)]
        for one in ABLATIONS
        if one.against
    )
    seeds = (
        [name, ", ".join(f"{value:.1f}" for value in _values(results, name, "CIDEr"))]
        for name in results
    )
    sections = {
        "Scores on the test split, as means over seeds:": _means(results, _QUALITY),
        "Diversity:": _means(results, _DIVERSITY),
        "Noise:": table(["Model", "CIDEr for each seed"], seeds),
        "The change in CIDEr, with its 95% interval:": table(
            ["Model", "Against", *map(str.capitalize, kinds)], steps
        ),
        CAVEAT: "",
        **{f"{x}, beside the papers':": _beside(results, x) for x in PUBLISHED_METRICS},
    }
    return "\n\n".join(part for section in sections.items() for part in section if part)


def _beside(results: Results, metric: str) -> str:
    place = PUBLISHED_METRICS.index(metric)
    columns = {
        source: {name: f"{row[place]:g}" for name, row in rows.items() if row[place:]}
        for source, rows in PUBLISHED.items()
    }
    columns = {source: column for source, column in columns.items() if column}
    rows = (
        [name, _mean(results, name, metric), *(x.get(name, "None") for x in columns.values())]
        for name in results
    )
    return table(["Model", "Ours", *columns], rows)
