"""Counterfactual regret minimisation over a `Tree`: CFR+ with discounting and prediction.

A policy gives each sequence its probability within its information set. A plan gives it the product of those
along its player's way there. The players take turns: each finds what every sequence gains against the other's
plan, and shifts its policy towards the moves that it regrets not having made. The average of the plans tends
to an equilibrium.
"""

from plywise.compiler.native import Buffer, Record, parameter
from plywise.runtime.compiled import clock
from plywise.runtime.compiled.worker import Stopped
from plywise.searches.hidden.cfr.compiled.matching import match
from plywise.searches.hidden.cfr.compiled.public_leaves import PublicLeaves, collect
from plywise.searches.hidden.cfr.compiled.sequence_form import EMPTY_SEQUENCES, Tree

PUBLIC_TREE = "public tree"
IS_PUBLIC = parameter(PUBLIC_TREE)
REGRET_DISCOUNT = 2.3
"""At iteration t, earlier regrets keep t ** this / (t ** this + 1) of their weight."""
AVERAGE_DISCOUNT = 5.0
"""The plan of iteration t has weight t ** this in the average."""
CHECK_EVERY = 8
"""Iterations between two measures of exploitability."""


class Regrets(Record):
    """The state of the solver. Buffers have an item for each sequence, unless they say otherwise."""

    tree: Buffer[Tree]
    public: Buffer[PublicLeaves]
    """The leaves of a public tree, in place of the tree's own."""
    iterations: int
    last_iteration: int
    cost: int
    """The nodes that an iteration counts as."""
    target: float
    exploitability: float
    value: float
    """What player 0 expects from the start, if both follow `average`."""
    regrets: Buffer[float]
    policy: Buffer[float]
    plan: Buffer[float]
    gains: Buffer[float]
    plan_sum: Buffer[float]
    average: Buffer[float]
    """The policy of the average plan."""
    average_plan: Buffer[float]
    values: Buffer[float]
    """For each set: what its player expects there, if both follow `average`."""


def improve(state: Regrets) -> None:
    """Iterate until the average is exploitable by no more than the target."""
    tree = state.tree[0]
    worker = tree.worker[0]
    if state.iterations == 0:
        for player in range(2):
            _normalise(tree, player, state.regrets, state.policy)
            _make_plan(tree, player, state.policy, state.plan)
    while state.iterations % CHECK_EVERY or _measure(state) > state.target:
        clock.look_if_own(worker)
        if worker.nodes + state.cost >= worker.node_limit or state.iterations >= state.last_iteration:
            raise Stopped
        worker.nodes += state.cost
        state.iterations += 1
        for player in range(2):
            _update(state, player)


def conclude(state: Regrets) -> None:
    """Report the average, its exploitability, and its values."""
    tree, gains = state.tree[0], state.gains
    state.exploitability = _measure(state)
    for player in range(2):
        _collect(state, player, state.average_plan, gains)
        for number in range(tree.sets - 1, -1, -1):
            if tree.players[number] == player:
                state.values[number] = _back_up(tree, number, state.average, gains)
        if player == 0:
            state.value = gains[0]
        _collect(state, player, state.average_plan, gains, is_paid=False)
        for number in range(tree.sets - 1, -1, -1):
            if tree.players[number] == player:
                reach = _back_up(tree, number, state.average, gains)
                state.values[number] = state.values[number] / reach if reach > 0 else 0.0


def _update(state: Regrets, player: int) -> None:
    tree, regrets, policy, gains = state.tree[0], state.regrets, state.policy, state.gains
    age = float(state.iterations - 1) ** REGRET_DISCOUNT
    kept, weight = age / (age + 1), float(state.iterations) ** AVERAGE_DISCOUNT
    _collect(state, player, state.plan, gains)
    for number in range(tree.sets - 1, -1, -1):
        if tree.players[number] == player:
            expected = _back_up(tree, number, policy, gains)
            for sequence in range(tree.starts[number], tree.starts[number + 1]):
                regret = gains[sequence] - expected
                regrets[sequence] = max(0.0, regrets[sequence] * kept + regret)
                policy[sequence] = max(0.0, regrets[sequence] + regret)  # Predict that the regret recurs.
                state.plan_sum[sequence] += weight * state.plan[sequence]
    _normalise(tree, player, policy, policy)
    _make_plan(tree, player, policy, state.plan)


def _measure(state: Regrets) -> float:
    """The exact exploitability of the average: the mean of what the two best responses to it are worth."""
    tree, gains, total = state.tree[0], state.gains, 0.0
    for player in range(2):
        _normalise(tree, player, state.plan_sum, state.average)
        _make_plan(tree, player, state.average, state.average_plan)
    for player in range(2):
        _collect(state, player, state.average_plan, gains)
        for number in range(tree.sets - 1, -1, -1):
            if tree.players[number] == player:
                best = gains[tree.starts[number]]
                for sequence in range(tree.starts[number] + 1, tree.starts[number + 1]):
                    best = max(best, gains[sequence])
                gains[tree.parents[number]] += best
        total += gains[player]
    return max(0.0, total / 2)


def _collect(
    state: Regrets, player: int, plan: Buffer[float], gains: Buffer[float], is_paid: bool = True
) -> None:
    """What each of a player's sequences gains from its leaves. Without `is_paid`, every leaf is worth 1."""
    tree = state.tree[0]
    for sequence in range(tree.starts[tree.sets]):
        gains[sequence] = 0.0
    if IS_PUBLIC:
        collect(state.public[0], player, plan, gains, is_paid)
        return
    sign = -1.0 if player and is_paid else 1.0
    for index in range(tree.leaf_count):
        leaf = tree.leaves[index]
        own, other = (leaf.second, leaf.first) if player else (leaf.first, leaf.second)
        gains[own] += sign * (leaf.payoff if is_paid else leaf.chance) * plan[other]


def _back_up(tree: Tree, number: int, policy: Buffer[float], gains: Buffer[float]) -> float:
    """What a set gains under a policy. That is added to the gain of the sequence before it."""
    expected = 0.0
    for sequence in range(tree.starts[number], tree.starts[number + 1]):
        expected += policy[sequence] * gains[sequence]
    gains[tree.parents[number]] += expected
    return expected


def _normalise(tree: Tree, player: int, weights: Buffer[float], policy: Buffer[float]) -> None:
    for number in range(tree.sets):
        if tree.players[number] == player:
            start = tree.starts[number]
            match(weights, start, tree.starts[number + 1] - start, policy, start)


def _make_plan(tree: Tree, player: int, policy: Buffer[float], plan: Buffer[float]) -> None:
    for sequence in range(EMPTY_SEQUENCES):
        plan[sequence] = 1.0
    for number in range(tree.sets):
        if tree.players[number] == player:
            reach = plan[tree.parents[number]]
            for sequence in range(tree.starts[number], tree.starts[number + 1]):
                plan[sequence] = reach * policy[sequence]
