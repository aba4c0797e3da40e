"""What is not compiled is refused at the user's line, with advice."""

import random

from compiler.differential import (
    refused,
)

CONSTANT = [1, 2]


@refused("fields")
def test_changed_constant(a):
    CONSTANT.append(a)  # here


@refused("CHANCE")
def test_random(a):
    return random.randrange(3)  # here
