"""Spoiling good samples at random, for seeded property tests. FUZZ_ROUNDS=300000 makes those run for minutes."""

import os

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "3000"))


def mutated(chance, samples, words=()):
    """One of the samples, with a few bytes dropped, or replaced by noise, by a word or by those of another sample."""
    data = bytearray(chance.choice(samples))
    for _ in range(chance.randint(1, 3)):
        at, other = chance.randrange(len(data) + 1), chance.choice(samples)
        size = chance.choice((1, 1, 1, 8))
        data[at : at + size] = chance.choice(
            (chance.randbytes(size), other[at : at + size], b"", chance.choice(words or [b""]))
        )
    return bytes(data)


def reshaped(chance, value, oddities):
    """Plain data with one part, at any depth, dropped, doubled, wrapped or replaced by one of the oddities."""
    if not (value and isinstance(value, dict | list)) or chance.random() < 0.1:
        return chance.choice((*oddities, [value], {"a": value}))
    copy = value.copy()
    at = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if chance.random() < 0.8:
        copy[at] = reshaped(chance, value[at], oddities)
    elif chance.random() < 0.5:
        del copy[at]
    elif isinstance(copy, list):
        copy.append(value[at])
    else:
        copy[chance.choice([word for word in oddities if isinstance(word, str)])] = value[at]
    return copy
