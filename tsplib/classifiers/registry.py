"""Every classifier, by the names that configs and model files give."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Annotated, Any, Union

from tsplib.classifiers.forest import Forest, PairForest
from tsplib.classifiers.ktsp import KTSP
from tsplib.classifiers.margin import Bands, Margin
from tsplib.classifiers.method import Method
from tsplib.classifiers.prognosis import Prognosis
from tsplib.classifiers.risk import Risk
from tsplib.classifiers.stepwise import Stepwise, TwoStages
from tsplib.classifiers.threshold import OneGene, Threshold
from tsplib.classifiers.tree import PairTree, Tree
from tsplib.classifiers.tsp import TSP
from tsplib.classifiers.votes import Votes
from tsplib.classifiers.weighted_pairs import WeightedPairs
from tsplib.errors import InputError, suggestion

# Each method, with the rule that it learns.
METHODS: dict[Any, Any] = {
    TSP: Votes,
    KTSP: Votes,
    PairForest: Forest,
    PairTree: Tree,
    Stepwise: TwoStages,
    OneGene: Threshold,
    Margin: Bands,
    Prognosis: Risk,
}
_IMPORTED_RULES = (WeightedPairs,)
DEFAULTS, SURVIVAL_DEFAULTS = ("ktsp", "tsp1", "tsp2"), ("survival",)


def build_method(spec: str | Mapping[str, Any], seed: int = 0) -> Method:
    """From a preset's name, or from {method, options}, where the method may be a preset."""
    name, options = (
        (spec, {}) if isinstance(spec, str) else (spec["method"], spec.get("options", {}))
    )
    for method in METHODS:
        if (preset := method.preset_options(name)) is not None:
            break
    else:
        presets = [preset for method in METHODS for preset in method.presets()]
        raise InputError(
            f"unknown classifier {name!r}{suggestion(name, presets)}; "
            f"the presets are {', '.join(presets)}, with V a number of folds"
        )
    known = {option.name: option.type for option in fields(method)}
    chosen = ({"random_state": seed} if "random_state" in known else {}) | preset
    for option, value in dict(options).items():
        if option not in known:
            raise InputError(f"{method.name} has no option {option!r}{suggestion(option, known)}")
        chosen[option] = build_method(value, seed) if known[option] is Method else value
    return method(**chosen)


def saved_rule_type() -> Any:
    """The type of a model file's rule, for pydantic: any of those above, told apart by `kind`."""
    from pydantic import Field

    def one_of(*rules: Any) -> Any:
        return Annotated[Union[rules], Field(discriminator="kind")]  # noqa: UP007

    simple = [rule for rule in (*METHODS.values(), *_IMPORTED_RULES) if rule is not TwoStages]
    return one_of(*simple, TwoStages[one_of(*simple)])  # type: ignore[misc]
