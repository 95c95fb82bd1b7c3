"""Signs that a matrix's genes have lost their levels."""

import numpy as np


def note_scaling(values: np.ndarray, genes: list[str]) -> list[str]:
    """A warning if most genes are centred on zero, or each runs from 0 to 1."""
    by_id = sorted(range(len(genes)), key=genes.__getitem__)
    block = np.sort(values[:, by_id[:: 1 + len(genes) // 500]], axis=0)
    block = block[:, (np.abs(block) < 1e100).all(axis=0)]
    block = block[:, block[0] < block[-1]]
    if len(block) < 4 or not block.size:
        return []
    centre = np.minimum(np.abs(block.mean(axis=0)), np.abs(np.median(block, axis=0)))
    centred = (block[0] < 0) & (centre < 0.05 * block.std(axis=0))
    unit_range = (block[0] == 0) & (block[-1] == 1) & (block % 1 != 0).any(axis=0)
    is_scaled = np.mean(centred | unit_range) >= 0.75
    # Genes that nearly all change sign, and differ less than samples do, have lost their levels.
    changes_sign = np.mean((block[0] < 0) & (block[-1] > 0)) > 0.9
    if not is_scaled and not (changes_sign and block.mean(axis=0).std() < block.std(axis=0).mean()):
        return []
    look = "scaled per gene" if is_scaled else "like ratios to a reference, as of two-colour arrays"
    return [
        f"The values look {look}, which changes the order of genes within a sample: "
        "rules learnt from them will not carry over to a single sample. Use unscaled values."
    ]
