"""What is not compiled is refused at the user's line, with advice."""

import collections
import random

from compiler.differential import (
    Letter,
    refused,
)

CONSTANT = [1, 2]
MISSING = collections.defaultdict(int)


class Cell:
    pass


@refused("list")
def test_dict(a):
    return {a: 1}  # here


@refused("tuple")
def test_formatted_string(a):
    return f"{a}"  # here


@refused("one-character")
def test_joined_strings(letter: Letter):
    return letter + "x"  # here


@refused("if")
def test_try_statement(a):
    try:  # here
        return 1 // a
    except ZeroDivisionError:
        return 0


@refused("fields")
def test_changed_constant(a):
    CONSTANT.append(a)  # here


@refused("CHANCE")
def test_random(a):
    return random.randrange(3)  # here


@refused("sorted")
def test_order_of_a_set(a):
    return list({a, 1})  # here


@refused("NamedTuple")
def test_instance_of_a_class(a):
    return Cell()  # here


@refused("get()")
def test_default_dict(a):
    return MISSING[a]  # here


@refused("list")
def test_generator_used_twice(a):
    items = (i for i in range(a))
    return sum(items), sum(items)  # here
