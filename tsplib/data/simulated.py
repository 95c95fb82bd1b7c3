"""A simulated cohort with planted pairs, so that tsplib can be tried without any data."""

import numpy as np

from tsplib.data.cohort import Cohort
from tsplib.data.outcome import Classes
from tsplib.errors import InputError


def simulate(samples: int, genes: int, pairs: int, effect: float, seed: int) -> Cohort:
    """Genes PLANTED<i>A and PLANTED<i>B swap their order between the classes; the rest is noise.

    Within a class, a planted pair's means are `effect` standard deviations apart. Each sample has
    a scale of its own, which pair rules ignore. Age and stage go weakly with the class.
    """
    if genes < max(2, 2 * pairs):
        raise InputError(f"{genes} genes cannot hold {pairs} planted pairs")
    rng = np.random.default_rng(seed)
    relapsed = rng.permutation(samples) < 0.4 * samples
    levels = rng.normal(6, 2, genes)
    levels[1 : 2 * pairs : 2] = levels[: 2 * pairs : 2]
    log_values = levels + rng.normal(0, 0.5, (samples, genes))
    swap = np.where(relapsed, -1, 1)[:, None] * np.tile([1, -1], pairs)
    log_values[:, : 2 * pairs] += swap * effect * 0.5 / 2
    values = (2 ** (log_values + rng.normal(0, 0.5, (samples, 1)))).round(2)

    ids = [f"PLANTED{pair + 1}{side}" for pair in range(pairs) for side in "AB"]
    ids += [f"NOISE{gene + 1:0{len(str(genes))}}" for gene in range(genes - 2 * pairs)]
    order = sorted(range(genes), key=ids.__getitem__)
    age = rng.normal(55 + 8 * relapsed, 9).round()
    stage = np.array(["I", "II", "III"])[rng.binomial(2, 0.3 + 0.3 * relapsed)]
    return Cohort(
        values=values[:, order],
        samples=np.array([f"SIM{n + 1:0{len(str(samples))}}" for n in range(samples)], object),
        genes=[ids[gene] for gene in order],
        outcome=Classes.of(np.where(relapsed, "relapse", "no relapse").astype(object)),
        sheet={"age": age.astype(object), "stage": stage.astype(object)},
        clinical=("age", "stage"),
        notes=[
            f"Simulated data, not patients: {pairs} planted pairs (PLANTED1A with PLANTED1B, and "
            f"so on) among {genes:,} genes, seed {seed}."
        ],
    )
