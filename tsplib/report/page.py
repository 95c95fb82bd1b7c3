"""Chooses what the report shows, draws it, and fills the page."""

import platform
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from importlib.metadata import version
from itertools import zip_longest
from typing import Any

import yaml

from tsplib import __version__
from tsplib.analysis import tables
from tsplib.analysis.results import Evaluated, Finding, Results, evaluation_name
from tsplib.analysis.stability import gene_stability, pair_stability
from tsplib.analysis.verdict import judge
from tsplib.classifiers.rule import Pair
from tsplib.installation import source_hash
from tsplib.report import figures, outcome_figures, paper, reading
from tsplib.report.drawing import Drawing, Picture, attempt, house_style
from tsplib.report.references import references
from tsplib.report.study_figures import FIGURES
from tsplib.report.templates import render

_MOST_SCATTERS, _MOST_BARS = 12, 15
_LIBRARIES = ("snakemake", "numpy", "numba", "pandas", "scipy", "scikit-learn", "matplotlib")


def build_page(
    results: Results, summary: Mapping[str, Any], name: str, config: Mapping[str, Any]
) -> tuple[str, dict[str, Picture]]:
    lead, dataset = results.lead, config["datasets"][name]
    findings = [lead, *(finding for finding in results.findings if finding is not lead)]
    evaluated, performance = judge(results).evaluated, tables.performance(results)
    pairs = _pairs_to_draw(findings) if results.outcome.has_classes else []
    with house_style():
        wanted = _figures(results, findings, evaluated, pairs[:_MOST_SCATTERS])
        pictures = {figure: attempt(figure, draw) for figure, draw in wanted}
    with_paper, simulation = dataset["compare_with_paper"], results.studies.get("simulation", [])
    html = render(
        "report.html",
        name=name,
        simulated="simulate" in dataset,
        results=results,
        survival=not results.outcome.has_classes,
        sizes=[int(members.sum()) for members in results.outcome.needed().values()],
        summary=summary,
        lead=lead,
        evaluated=evaluated,
        findings=findings,
        performance=performance,
        pairs=pairs,
        pictures=pictures,
        paper=paper.beside_real_data(performance) if with_paper else [],
        paper_simulation=paper.beside_simulation(simulation) if with_paper else [],
        config=config,
        config_text=yaml.safe_dump(
            dict(config), sort_keys=False, allow_unicode=True, default_flow_style=None
        ),
        versions={"tsplib": __version__, "Python": platform.python_version()}
        | {n: version(n) for n in _LIBRARIES},
        source_hash=source_hash(with_report=True),
        references=references(finding.method for finding in findings),
        reading=reading,
        tables=tables,
        evaluation_name=evaluation_name,
    )
    return html, pictures


def _pairs_to_draw(findings: Sequence[Finding]) -> list[Pair]:
    """Each once; the best pairs of every classifier and class come before anyone's later ones."""
    panels: dict[Any, list[Pair]] = {}
    for finding in findings:
        many = len(finding.model.classes) > 2
        for pair in finding.model.rule.listed_pairs():
            panels.setdefault((finding.name, many and pair.owner), []).append(pair)
    distinct: dict[Any, Pair] = {}
    for tier in zip_longest(*panels.values()):
        for pair in filter(None, tier):
            distinct.setdefault(frozenset((pair.gene_a, pair.gene_b)), pair)
    return list(distinct.values())


def _figures(
    results: Results, findings: Sequence[Finding], shown: Evaluated, pairs: Sequence[Pair]
) -> Iterator[tuple[str, Callable[[], Drawing]]]:
    """Each figure's name, and the function that draws it."""
    lead = findings[0]
    yield "classifiers", partial(figures.comparison, findings, shown)
    for evaluated in lead.evaluated:
        if evaluated.parts:
            yield "cohorts", partial(outcome_figures.cohorts, evaluated, lead.name)
    scatter = cache(lambda: figures.PairScatter(results))
    for number, pair in enumerate(pairs, 1):
        yield f"pair_{number}", partial(lambda own: scatter().draw(own), pair)
    for name, null in lead.chance.nulls.items():
        yield f"null_{name}", partial(figures.null_distribution, null)
    for kind, shares in _stability(results, lead).items():
        yield f"stability_{kind}", partial(figures.stability, shares, kind)
    for name, rows in results.studies.items():
        yield f"study_{name}", partial(FIGURES[name], rows)
    if not results.outcome.has_classes:
        yield "survival", partial(outcome_figures.survival_curves, shown)
        return
    yield "roc", partial(figures.roc, results, {f.name: reading.like(shown, f) for f in findings})
    if lead.model.rule.listed_pairs():
        yield "votes", partial(figures.vote_map, results, lead.model.rule.listed_pairs())
    for finding in findings:
        if cuts := finding.model.rule.gene_cuts():
            (gene,) = finding.model.rule.genes()
            draw = partial(figures.one_gene, results, finding.name, gene, cuts[0])
            yield f"gene_{finding.name}", draw


def _stability(results: Results, lead: Finding) -> dict[str, dict[str, float]]:
    resampled = {e.evaluation: e.choices for e in lead.evaluated if e.resampled}
    choices = resampled.get("kfold") or resampled.get("loo") or resampled.get("cohort", [])
    name = results.gene_name
    shares = {
        "pairs": [(" / ".join(map(name, p)), s) for p, s in pair_stability(choices).items()],
        "genes": [(name(gene), share) for gene, share in gene_stability(choices).items()],
    }
    return {kind: dict(own[:_MOST_BARS]) for kind, own in shares.items() if own}
