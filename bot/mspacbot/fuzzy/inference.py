"""The kernel that evaluates every rule base. The rules come as arrays, so a new rule compiles nothing."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import inlined_kernel, inner_kernel, record_type
from mspacbot.fuzzy.curves import Floats, degree_on_curve, degree_on_points
from mspacbot.fuzzy.formulas import compute
from mspacbot.fuzzy.operators import EXTREME, hedged, s_norm, t_norm

Record = Any

TIE = 1e-9  # Sums that are this close differ only by rounding.
_LEAST_VOTE = 1e-30  # This stands for a vote of 0 from a rule that has fired, so that it is still shown.
SAMPLES = 1000  # An output's range is sampled at this many points, as in fuzzylite and jFuzzyLogic.

CENTROID, WEIGHTED_SUM, BISECTOR, MEAN_OF_MAXIMA, LEFT_MAXIMUM, RIGHT_MAXIMUM = range(6)
BRACKET, FORMULA, FIXED_PLACE = -1, -2, -3  # These stand where a term has the number of its curve.

CONDITION = record_type(
    column="u4",
    curve="i4",
    first="i4",  # The index of its term among the numbers, or of the condition that ends a bracket.
    last="i4",  # The index of its term's last point, or of a factor for the bracket.
    power="i4",
    rule="u4",
    is_plain="?",  # Its term is made of points, its AND is MIN, and it has no hedge but NOT.
    negated="?",
    conjunction="u1",
    disjunction="u1",
    ends_clause="?",
    ends_rule="?",  # It may also end a bracket, which comes before its rule and has the weight 0.
    hedges="i8",
    weight="f8",  # What the rule adds to the sum at full strength, if that needs no output.
    strength="f8",  # The kernel writes the strength here, in the last condition of a rule or bracket.
)
CONCLUSION = record_type(
    condition="i4",  # The index of the condition that ends its rule.
    rule="i4",
    activation="i4",
    slot="i4",  # The index of its term's samples among the numbers, or else of its term in the output.
    curve="i4",
    first="i4",
    last="i4",
    hedges="i8",
    weight="f8",
    place="f8",  # The centre of its term.
    level="f8",  # The kernel leaves the rule's weighted strength here.
)
OUTPUT = record_type(
    first="i4",  # Its conclusions, as a slice.
    end="i4",
    method="i4",
    accumulation="i4",
    is_sampled="?",
    places="i4",  # The numbers hold `count` places from here, and then room for the degree at each.
    count="i4",
    default_vote="i4",  # The index of the vote that its default gives.
    default="f8",
    value="f8",  # The kernel writes the output's value here.
)


class Program(NamedTuple):
    conditions: NDArray[Any]
    conclusions: NDArray[Any]
    outputs: NDArray[Any]
    numbers: Floats


@inlined_kernel
def _bisector(places: Floats, degrees: Floats, area: float) -> float:
    """Return the place that halves the area. If a gap lies between the halves, return its middle."""
    so_far, nearest, first, last = 0.0, math.inf, 0, 0
    for at in range(len(places)):
        so_far += degrees[at]
        miss = abs(so_far / area - 0.5)
        if miss <= nearest:
            first, last, nearest = at if miss < nearest else first, at, miss
    return float(places[first] + places[last]) / 2


@inlined_kernel
def _of_maxima(method: int, places: Floats, degrees: Floats) -> float:
    highest, left, right, total, count = 0.0, math.inf, -math.inf, 0.0, 0
    for degree in degrees:
        highest = max(highest, degree)
    for at in range(len(places)):
        if degrees[at] == highest:
            left, right = min(left, places[at]), max(right, places[at])
            total, count = total + places[at], count + 1
    return left if method == LEFT_MAXIMUM else right if method == RIGHT_MAXIMUM else total / max(count, 1)


@inlined_kernel
def _defuzzify(method: int, places: Floats, degrees: Floats) -> float:
    area = moment = 0.0
    for at in range(len(places)):
        area, moment = area + degrees[at], moment + degrees[at] * places[at]
    if area <= 0:
        return math.nan
    if method <= WEIGHTED_SUM:
        return moment / area if method == CENTROID else moment
    return _bisector(places, degrees, area) if method == BISECTOR else _of_maxima(method, places, degrees)


@inlined_kernel
def _place_of_degree(numbers: Floats, each: Record, degree: float) -> float:
    """Find by bisection the place at which a monotonic term has that degree, for Tsukamoto's method."""
    low, high = -1e12, 1e12
    at_low = degree_on_curve(numbers, each.curve, each.first, each.last, low)
    at_high = degree_on_curve(numbers, each.curve, each.first, each.last, high)
    for _ in range(80):
        middle = (low + high) / 2
        there = degree_on_curve(numbers, each.curve, each.first, each.last, middle)
        if (there >= min(degree, max(at_low, at_high))) == (at_high > at_low):
            high = middle
        else:
            low = middle
    return high


@inlined_kernel
def _accumulate(each: Record, accumulation: int, samples: Floats, degrees: Floats) -> None:
    level, activation = each.level, each.activation
    if activation == EXTREME and accumulation == EXTREME:  # The usual case has a loop that LLVM vectorises.
        for at in range(len(degrees)):
            degrees[at] = max(degrees[at], min(level, samples[at]))
    else:
        for at in range(len(degrees)):
            degrees[at] = s_norm(accumulation, degrees[at], t_norm(activation, level, samples[at]))


@inlined_kernel
def _infer(program: Program, output: Record, measures: Floats) -> float:
    """Return the output's value, or NaN if no rule with that output fires."""
    numbers, conclusions = program.numbers, program.conclusions[output.first : output.end]
    middle = output.places + output.count
    places, degrees = numbers[output.places : middle], numbers[middle : middle + output.count]
    fires = False
    for each in conclusions:
        each.level = hedged(each.hedges, each.weight * program.conditions[each.condition].strength)
        fires |= each.level > 0
    if not fires:
        return math.nan
    for at in range(output.count):
        degrees[at] = 0.0
    for each in conclusions:
        if not output.is_sampled:
            degrees[each.slot] = s_norm(output.accumulation, degrees[each.slot], each.level)
        elif each.level > 0:
            _accumulate(each, output.accumulation, numbers[each.slot : each.slot + output.count], degrees)
    if not output.is_sampled:
        for each in conclusions:
            if each.level > 0 and each.curve == FORMULA:
                each.place = compute(numbers, each.first, each.last, measures, program.outputs)
            elif each.level > 0 and each.curve != FIXED_PLACE:
                each.place = _place_of_degree(numbers, each, degrees[each.slot])
            if each.level > 0 or degrees[each.slot] == 0:
                places[each.slot] = each.place if each.level > 0 else 0.0
    return _defuzzify(output.method, places, degrees)


@inlined_kernel
def _share_out(output: Record, conclusions: Record, votes: Floats) -> None:
    """Divide the output's value among the rules that fired, as their votes.

    Each rule gets its part of the weighted mean of the terms' centres, and a share of what remains.
    """
    levels = moment = 0.0
    for each in conclusions:
        if each.level > 0:
            levels, moment = levels + each.level, moment + each.level * each.place
    divisor = 1.0 if output.method == WEIGHTED_SUM else levels
    for each in conclusions:
        if each.level > 0:
            rest = (output.value - moment / divisor) * (each.level / levels)
            part = each.place * (each.level / divisor) + rest
            votes[each.rule] += part if part != 0 else _LEAST_VOTE


@inner_kernel
def _add_outputs(program: Program, measures: Floats, votes: Floats) -> float:
    total = 0.0
    for output in program.outputs:
        output.value = _infer(program, output, measures)
        if math.isfinite(output.value):
            _share_out(output, program.conclusions[output.first : output.end], votes)
        else:
            output.value = output.default
            if math.isnan(output.default):
                continue
            if output.default != 0 and output.default_vote < len(votes):
                votes[output.default_vote] = output.default
        total += output.value
    return total


@inner_kernel
def _conjoin(least: float, each: Record, conditions: Record, numbers: Floats, x: float) -> float:
    if each.curve == BRACKET:
        degree = conditions[each.first].strength * numbers[each.last]
    else:
        degree = degree_on_curve(numbers, each.curve, each.first, each.last, x) ** each.power
    return t_norm(each.conjunction, least, hedged(each.hedges, degree))


@inlined_kernel
def vote(program: Program, measures: Floats, votes: Floats) -> float:
    """Set each rule's vote for the way that has these measures, and return their sum."""
    for rule in range(len(votes)):
        votes[rule] = 0.0
    total, strength, least = 0.0, 0.0, 1.0
    for each in program.conditions:
        if least > 0 and each.is_plain:
            degree = degree_on_points(program.numbers, each.first, each.last, measures[each.column])
            if each.power > 1:
                degree **= each.power
            least = min(least, 1 - degree if each.negated else degree)
        elif least > 0:
            least = _conjoin(least, each, program.conditions, program.numbers, measures[each.column])
        if each.ends_clause:
            is_max = each.disjunction == EXTREME
            strength = max(strength, least) if is_max else s_norm(each.disjunction, strength, least)
            least = 1.0
            if each.ends_rule:
                votes[each.rule] += each.weight * strength
                each.strength, total, strength = strength, total + each.weight * strength, 0.0
    return total + _add_outputs(program, measures, votes) if len(program.outputs) else total


@inlined_kernel
def choose(program: Program, measures: Floats, exits: NDArray[np.int32], heading: int, votes: Floats) -> int:
    """Return the open direction with the greatest sum. On a tie, straight on is first and back is last."""
    best, most = -1, -np.inf
    for rank in range(3):
        for way in range(4):
            if exits[way] >= 0 and rank == (0 if way == heading else 2 if way == heading ^ 2 else 1):
                total = vote(program, measures[way], votes[way])
                if total > most + TIE:
                    best, most = way, total
    return best


@inner_kernel
def vote_on_rows(program: Program, rows: Floats, votes: Floats, values: Floats) -> None:
    """Set the outputs' values for each row of measures. The last row's strengths stay in the program."""
    for at in range(len(rows)):
        vote(program, rows[at], votes)
        for index in range(len(program.outputs)):
            values[at, index] = program.outputs[index].value
