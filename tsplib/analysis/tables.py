"""The result tables, as rows. docs/outputs.md describes each column."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tsplib.analysis.chance import Chance
from tsplib.analysis.null import Null
from tsplib.analysis.performance import Row
from tsplib.analysis.results import Evaluated, Finding, Results
from tsplib.analysis.stability import gene_stability, pair_stability
from tsplib.classifiers.rule import Rule


def _each(results: Results) -> Iterator[tuple[Row, Finding, Evaluated]]:
    for finding in results.findings:
        for evaluated in finding.evaluated:
            yield (
                {"classifier": finding.name, "evaluation": evaluated.evaluation},
                finding,
                evaluated,
            )


def _positive(results: Results) -> Row:
    if not results.outcome.has_classes:
        return {}
    return {"positive": results.classes[1] if len(results.classes) == 2 else None}


def performance(results: Results) -> list[Row]:
    rows = []
    for key, finding, whole in _each(results):
        chance = finding.chance
        delta = chance.nulls.get("delta", chance.nulls.get("pair"))
        tests: Row = {"p_value": chance.p_value, "tested": chance.tested}
        tests["best_delta_p_value"] = delta and delta.p_value
        for e in (*whole.parts, whole):
            measures = dict(e.measures)
            last = {"test_set_p_value": measures.pop("test_set_p_value"), "test_set": e.test_set}
            rows.append(key | _positive(results) | measures | tests | last)
    return rows


def repeats(results: Results) -> list[Row]:
    return [
        key | {"repeat": number} | _positive(results) | measures
        for key, _, evaluated in _each(results)
        if evaluated.evaluation == "kfold"
        for number, measures in enumerate(evaluated.passes, 1)
    ]


def predictions(results: Results) -> list[Row]:
    rows = []
    for key, _, evaluated in _each(results):
        columns = evaluated.calls.table(evaluated.tested.samples, evaluated.fold_names)
        cells = zip(*(column.tolist() for column in columns.values()), strict=True)
        rows += [key | dict(zip(columns, row, strict=True)) for row in cells]
    return rows


def final_pairs(
    rule: Rule, null: Null | None, chance: Chance, deltas: Mapping[Any, Sequence[float]]
) -> list[Row]:
    judged, least = rule.judged_pairs(), chance.least_adjusted_p
    return [
        pair.row()
        | {
            "rank": rank,
            "adjusted_p": max(least, null.adjusted_p(pair)) if null and rank <= judged else None,
        }
        | {f"delta_{cohort}": own[rank - 1] for cohort, own in deltas.items()}
        for rank, pair in enumerate(rule.listed_pairs(), 1)
    ]


def pairs(results: Results) -> list[Row]:
    held_out = [
        key | {"fold": fold} | pair.row() | {"rank": rank}
        for key, _, evaluated in _each(results)
        for fold, choice in zip(evaluated.fold_names, evaluated.choices, strict=True)
        for rank, pair in enumerate(choice.pairs, 1)
    ]
    final = [
        {"classifier": finding.name, "evaluation": "final", "fold": "all"} | row
        for finding in results.findings
        for row in final_pairs(
            finding.model.rule, finding.pair_null, finding.chance, finding.cohort_deltas
        )
    ]
    return final + held_out


def permutations(results: Results) -> list[Row]:
    return [
        {"classifier": finding.name, "test": test, "statistic": null.statistic}
        | {"score": null.observed, "null_mean": null.scores.mean()}
        | {"n_permutations": len(null.scores), "p_value": null.p_value}
        for finding in results.findings
        for test, null in (
            *finding.chance.nulls.items(),
            *((f"within {name}", null) for name, null in finding.chance.within.items()),
        )
    ]


def stability(results: Results) -> list[Row]:
    rows = []
    for key, _, evaluated in _each(results):
        if evaluated.resampled:
            rows += [
                key | {"kind": "pair", "gene_a": a, "gene_b": b, "share": share}
                for (a, b), share in pair_stability(evaluated.choices).items()
            ] + [
                key | {"kind": "gene", "gene_a": gene, "share": share}
                for gene, share in gene_stability(evaluated.choices).items()
            ]
    return rows


# Each table's builder, and the columns that it has even when it is empty.
TABLES = {
    "performance": (performance, ()),
    "predictions": (predictions, ()),
    "pairs": (
        pairs,
        ("classifier", "evaluation", "fold", "gene_a", "gene_b", "score", "if_less", "otherwise"),
    ),
    "repeats": (repeats, ("classifier", "evaluation", "repeat")),
    "permutations": (permutations, ("classifier", "test", "statistic")),
    "stability": (stability, ("classifier", "evaluation", "kind", "gene_a", "gene_b", "share")),
}
