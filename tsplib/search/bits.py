"""Sets of samples as words of bits."""

import numpy as np

WORD = 32


def pack_bits(flags: np.ndarray) -> np.ndarray:
    """Booleans over samples (the last axis) as int32 words."""
    packed = np.packbits(flags, axis=-1, bitorder="little")
    padded = np.zeros((*flags.shape[:-1], -(-flags.shape[-1] // WORD) * 4), np.uint8)
    padded[..., : packed.shape[-1]] = packed
    return padded.view(np.int32)


def count_set(words: np.ndarray) -> np.ndarray:
    return np.bitwise_count(words.view(np.uint32)).sum(axis=-1, dtype=np.int64)
