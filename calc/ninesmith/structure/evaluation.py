"""The exact chance of a compiled model's events, and how it moves with each figure."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable

from ninesmith.data.errors import InputError
from ninesmith.data.model import Event, Figure, Life, Model
from ninesmith.data.rate import UNDERFLOW, Rate
from ninesmith.structure.bdd import FALSE, TRUE
from ninesmith.structure.circuit import Circuit, Variable
from ninesmith.structure.copies import Values, copies_of
from ninesmith.structure.votes import vote_chance, vote_slopes


def _survival(event: Event, life: Life, mission: float | None) -> Rate:
    if life.repair is not None:
        return Rate(life.scale / (life.scale + life.repair), life.repair / (life.scale + life.repair))
    if mission is None:
        part = event.name or f"the part on line {event.line}"
        raise InputError(
            f"This is needed, because {part} has a life and no repair. Enter a time, like 8760h.", field="mission"
        )
    return Rate.from_log(-math.exp(min(700.0, life.shape * math.log(mission / life.scale))) if mission else 0.0)


def given_values(model: Model, mission: float | None = None, *, failures: bool = False) -> dict[Figure, Rate]:
    """Return every figure as a rate. A life gives the chance of surviving `mission`, or of not, in a fault tree."""
    values = {}
    for event in model.events:
        for figure in event.figures.values():
            if isinstance(figure.value, Life):
                survival = _survival(event, figure.value, mission)
                values[figure] = survival.complement if failures else survival
            else:
                values[figure] = figure.value
    return values


def nudged(rate: Rate, step: float) -> Rate:
    return Rate(max(0.0, rate + step), max(0.0, rate.failure - step))


def _nudges(rate: Rate) -> tuple[Rate, Rate]:
    step = 1e-5 * min(rate, rate.failure) or 1e-10
    return nudged(rate, -step if rate > 0 else 0), nudged(rate, step if rate.failure else 0)


def _slope(low: Rate, high: Rate, at_low: Rate, at_high: Rate) -> float:
    return at_high.minus(at_low) / gap if (gap := high.minus(low)) else 0.0


def _live(circuit: Circuit, stack: list[int]) -> tuple[list[int], set[float]]:
    """Return the nodes that these depend on, children first, and their variables."""
    levels, low, high = circuit.bdd.level, circuit.bdd.low, circuit.bdd.high
    seen, used, live = bytearray(len(low)), set(), []
    seen[FALSE] = seen[TRUE] = True
    while stack:
        node = stack.pop()
        while not seen[node]:
            seen[node] = True
            live.append(node)
            stack.append(high[node])
            if (level := levels[node]) not in used:
                used.add(level)
                stack += (circuit.variables[level].inner or FALSE, *circuit.variables[level].votes)
            node = low[node]
    live.sort()
    return live, used


class Evaluation:
    """Works out the top, and any other `wanted` nodes. Both a chance and its complement keep all their digits."""

    def __init__(self, circuit: Circuit, values: Values, wanted: Iterable[int] = ()) -> None:
        self.circuit, self.given = circuit, values
        bdd, variables = circuit.bdd, circuit.variables
        order, used = _live(circuit, [circuit.root, *wanted])
        self.size = len(order)
        levels = [level for level in variables if level in used]
        starts = [bisect_left(order, variables[level].born) for level in levels]
        # Each variable, with the nodes that were made after it and before the next.
        self._schedule = [
            (level, order[start:end]) for level, start, end in zip(levels, starts, [*starts[1:], None], strict=False)
        ]
        self._varies = circuit.root > TRUE and all(variables[level].constant not in (0.0, 1.0) for level in levels)
        self._as_given: dict[float, Rate] = {}
        self._latest: dict[float, tuple[list[tuple[float, float]], Rate]] = {}
        self._yes, self._no = [0.0] * len(bdd.low), [0.0] * len(bdd.low)
        self._yes[TRUE] = self._no[FALSE] = 1.0
        self.chances: dict[float, tuple[float, float]] = {}  # each variable's, and its complement
        self.top = self.at(values)

    def of(self, node: int) -> Rate:
        """Return a wanted node's chance, at the values last asked about."""
        yes, no = self._yes[node], self._no[node]
        return Rate(1 - no, no) if no < yes else Rate(yes, 1 - yes)

    def _chance(self, level: float, variable: Variable, values: Values) -> Rate:
        if variable.figure:
            return values[variable.figure]
        if variable.constant is not None:
            return variable.constant
        event = variable.event
        if variable.votes:
            votes = [self.of(node) for node in variable.votes]
            return self._reused(level, votes, lambda: vote_chance(event.count, votes))
        inner = self.of(variable.inner or 0)
        if variable.is_module:
            return inner
        inputs = [inner, *(values[figure] for figure in event.figures.values())]
        as_given = self._as_given.setdefault(level, inner)
        return self._reused(level, inputs, lambda: copies_of(event, inner, as_given, values))

    def _reused(self, level: float, inputs: Iterable[Rate], work_out: Callable[[], Rate]) -> Rate:
        """Most what-ifs move one figure, and leave the other votes and copies as they were."""
        key = [(float(rate), rate.failure) for rate in inputs]
        if level not in self._latest or self._latest[level][0] != key:
            self._latest[level] = (key, work_out())
        return self._latest[level][1]

    def at(self, values: Values) -> Rate:
        """Return the top's chance at other values."""
        bdd, variables = self.circuit.bdd, self.circuit.variables
        levels, low, high, yes, no, chances = bdd.level, bdd.low, bdd.high, self._yes, self._no, self.chances
        for level, nodes in self._schedule:
            chance = self._chance(level, variables[level], values)
            chances[level] = (float(chance), chance.failure)
            for node in nodes:
                p, q = chances[levels[node]]
                up, down = high[node], low[node]
                yes[node] = p * yes[up] + q * yes[down]
                no[node] = p * no[up] + q * no[down]
        top = self.of(self.circuit.root)
        if min(top, top.failure) <= 0 and all(min(rate, rate.failure) > 0 for rate in values.values()) and self._varies:
            return Rate(max(top, UNDERFLOW), max(top.failure, UNDERFLOW))  # too small for a float, but not impossible
        return top

    def _pass_on(
        self, level: float, weight: float, values: Values, pulls: list[float], slopes: dict[Figure, float]
    ) -> None:
        variable = self.circuit.variables[level]
        if variable.figure:
            slopes[variable.figure] += weight
        elif variable.votes:
            found = vote_slopes(variable.event.count, [self.of(node) for node in variable.votes])
            for node, slope in zip(variable.votes, found, strict=True):
                pulls[node] += weight * slope
        elif variable.inner is not None and variable.is_module:
            pulls[variable.inner] += weight
        elif variable.inner is not None:
            event, inner, as_given = variable.event, self.of(variable.inner), self._as_given[level]
            ends = _nudges(inner)
            pulls[variable.inner] += weight * _slope(*ends, *(copies_of(event, end, as_given, values) for end in ends))
            for figure in event.figures.values():
                ends = _nudges(values[figure])
                slopes[figure] += weight * _slope(
                    *ends, *(copies_of(event, inner, as_given, {figure: end}) for end in ends)
                )

    def slopes(self, values: Values) -> dict[Figure, float]:
        """Return the top's derivative by every figure, in one backward pass: for a leaf, Birnbaum's importance."""
        self.at(values)
        bdd, yes, no = self.circuit.bdd, self._yes, self._no
        pulls = [0.0] * len(yes)
        pulls[self.circuit.root] = 1.0
        weights: defaultdict[float, float] = defaultdict(float)
        slopes = dict.fromkeys(values, 0.0)
        for level, nodes in reversed(self._schedule):
            for node in reversed(nodes):
                up, down, pull = bdd.high[node], bdd.low[node], pulls[node]
                p, q = self.chances[bdd.level[node]]
                pulls[up] += pull * p
                pulls[down] += pull * q
                weights[bdd.level[node]] += pull * (yes[up] - yes[down] if yes[down] < 0.5 else no[down] - no[up])
            self._pass_on(level, weights[level], values, pulls, slopes)
        return slopes
