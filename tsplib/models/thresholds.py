"""Every number by which a sample is refused. A model keeps them, and gives them to its R file."""

from dataclasses import dataclass

from tsplib.data.cycles import CT, CtLook


@dataclass(frozen=True)
class Thresholds:
    """docs/methods.md has how often real and broken samples are refused with these."""

    # A sample's resemblance needs `fewest_orders` stable orders that it can be checked by. With
    # `many_orders` it must pass the share that training set, with `some_orders` it must pass
    # `unrelated`, which is what a scrambled sample keeps, and with fewer only `reversed`.
    fewest_orders: int = 3
    some_orders: int = 20
    many_orders: int = 60
    unrelated: float = 0.5
    reversed: float = 0.3
    tie_weight: float = 1 / 3  # a tie says little, as most genes tie at zero in a shallow sample

    # Under one pair in `one_in` voting is too few. Ties carry the vote where all of `fewest_ties`
    # pairs tie, or over `most_tied` of them do and `more_tied` times as many as ever in training.
    one_in: int = 3
    fewest_ties: int = 3
    most_tied: float = 0.5
    more_tied: float = 1.25  # a shallower laboratory passes training's most, and is still like it
    # With no orders to go by, counts are reversed if so many times more tie at the top than below.
    top_ties: float = 2.0
    least_measured: float = 0.5  # times the share of genes that the emptiest training sample had

    # A gene that half of each class has is undetected in ten samples once in a thousand times.
    fewest_samples: int = 10

    ct: CtLook = CT


THRESHOLDS = Thresholds()
