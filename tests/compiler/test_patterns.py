"""`match` becomes a chain of `if`."""

from compiler.differential import (
    agrees,
    refused,
)


@agrees
def test_values_and_guards(a, b):
    match a:
        case 0 | 1:
            return "low"
        case n if n > b:
            return n
        case _:
            return None


@agrees
def test_sequences(a, b):
    match None if a < -5 else (a % 3, [b] * (b % 3)):
        case None:
            return 0
        case (0, [x]):
            return x
        case (1, [_, y] as both):
            return y, both


@refused("if and elif")
def test_star_pattern(a):
    match [a]:  # here
        case [*_]:
            return 1
