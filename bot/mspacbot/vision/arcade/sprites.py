"""Find sprites by counting colour labels under a few stencils, at every place along the corridors.

Colour alone will not do: dots and pills may be yellow or red, walls may have the edible ghosts' blue, and
fruit is red, orange or yellow. So walls and food are masked by place, a ghost must fill its outline and have
eyes, and Ms. Pac-Man must wear her bow.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import inner_kernel, kernel
from mspacbot.editions.arcade.mazes import LAP
from mspacbot.maze import NOWHERE
from mspacbot.model import FRUITS, Picture, Sprite, SpriteKind
from mspacbot.vision.arcade.colour_labels import ColourLabel
from mspacbot.vision.arcade.layout import Layout
from mspacbot.vision.arcade.outlines import WEIGHTS, best_place, read_eyes
from mspacbot_calibration.arcade import MAZE_BOTTOM, MAZE_TOP, SIZE, floor_pixels

Numbers = NDArray[np.int64]

_BLACK, _PACMAN, _RED, _PINK, _CYAN, _ORANGE, _WHITE, _EDIBLE, _GREEN, _PEACH, _SKY, _UNKNOWN = map(
    int, ColourLabel
)
_EVERY_LABEL, _EYE_LABELS = (1 << _UNKNOWN) - 2, 1 << _WHITE | 1 << _EDIBLE  # Each label is a bit.
# The kind of a solid sprite is its colour label. The other kinds have these numbers.
_POINTS, _EYES, _FRUIT = range(len(ColourLabel), len(ColourLabel) + 3)
_CHERRY, _STRAWBERRY, _AN_ORANGE, _PRETZEL, _APPLE, _PEAR, _BANANA = range(_FRUIT, _FRUIT + len(FRUITS))
_KINDS: dict[int, tuple[SpriteKind, str]] = {
    label: (SpriteKind.GHOST, ColourLabel(label).name.lower()) for label in (_RED, _PINK, _CYAN, _ORANGE)
} | {
    _PACMAN: (SpriteKind.PACMAN, "pacman"),
    _EDIBLE: (SpriteKind.EDIBLE, "edible"),
    _WHITE: (SpriteKind.FLASHING, "flashing"),
    _POINTS: (SpriteKind.POINTS, "cyan"),
    _EYES: (SpriteKind.EYES, "eyes"),
}
_KINDS |= {kind: (SpriteKind.FRUIT, name) for kind, name in enumerate(FRUITS, _FRUIT)}

_SIDE, _PAD = 14, 14
_BEYOND = 5  # A sprite can be placed until its middle is this many pixels past the screen's edge.
_HALF = (_SIDE - 1) / 2
_BODY, _DISC, _FACE, _BOX = range(4)
_PEN_FLOOR = np.s_[128:152, 88:136]
_DOOR = np.s_[124:128, 104:120]
_LEAST_LIT, _SOLID, _SOLID_IF_SMALL = 20, 0.8, 0.55
_LEAST_EDIBLE_BODY, _LEAST_BESIDE_A_FACE = 55, 12  # pixels
_WHOLE_BODY, _WHOLE_EYES, _WHOLE_PACMAN, _WHOLE_FRUIT = 80, 12, 64, 20
_LEAST_LEAF, _LEAST_STALKS = 3, 7
_MOST_SPRITES = 24
_NO_FIT = -1000
_LOW_NIBBLES = 0x0F0F0F0F0F0F


def _stencils() -> NDArray[np.uint64]:
    """Return where each row of each stencil begins and ends."""
    y, x = np.indices((_SIDE, _SIDE)) - _HALF
    disc = np.hypot(x, y) < 7
    dome_on_a_block = (disc | (y > 0)) & (y < 5)  # The skirt is left out, because it ripples.
    face = (abs(x) < 6) & (y > -6) & (y < 3)
    masks = np.array([dome_on_a_block, disc, face, np.ones_like(disc)])
    starts = masks.argmax(axis=2)
    return np.stack([starts, starts + masks.sum(axis=2)], axis=2).astype(np.uint64)


_STENCILS = _stencils()
_BODY_AREA = int(np.diff(_STENCILS[_BODY]).sum())


class _Search(NamedTuple):
    """One picture's colour labels, from which each sprite is struck out once it is found."""

    labels: Picture
    corners: Numbers
    """The top and left of each place that is worth a look."""
    counts: NDArray[np.int16]
    """The number of pixels, by [place, stencil, colour label]."""
    stale: NDArray[np.bool_]
    """The places where something has been struck out since they were counted."""
    fits: Numbers
    found: Numbers
    """The kind, top and left of each sprite, whether it is clear, and its eyes. Later rows are 0."""
    sums: Numbers
    """Room for `_count` to work in."""


@kernel
def _bare(labels: Picture, floor: Picture, masked: Picture, food_label: int) -> Picture:
    """Return the colour labels without walls and food, padded at the sides for a sprite that is leaving."""
    bare = np.full((labels.shape[0], labels.shape[1] + 2 * _PAD), _UNKNOWN, np.uint8)
    food, unknown = np.uint8(food_label), np.uint8(_UNKNOWN)
    for y in range(len(labels)):
        row = bare[y, _PAD:]
        for x in range(labels.shape[1]):
            label = np.uint8(labels[y, x] * floor[y, x])
            row[x] = unknown if masked[y, x] > np.uint8(label != food) else label
    return bare


@inner_kernel
def _is_lit(label: np.uint8) -> np.uint8:
    return np.uint8(np.uint8(label - 1) < np.uint8(_UNKNOWN - 1))


@kernel
def _lit_corners(bare: Picture, corners: Numbers) -> Numbers:
    """Return the `corners` whose boxes hold enough lit pixels for a sprite. They must be sorted by y."""
    kept, total = np.empty_like(corners), 0
    columns, top = np.zeros(bare.shape[1], np.uint8), 0  # The rows above the maze are bare.
    for place in range(len(corners)):
        while top < corners[place, 0]:
            leaving, entering = bare[top], bare[top + _SIDE]
            for x in range(len(columns)):
                columns[x] += _is_lit(entering[x]) - _is_lit(leaving[x])
            top += 1
        left, lit = np.uint64(corners[place, 1]), 0
        for x in range(_SIDE):
            lit += columns[left + np.uint64(x)]
        if lit >= _LEAST_LIT:
            kept[total, 0], kept[total, 1] = top, left
            total += 1
    return kept[:total]


@inner_kernel
def _count(search: _Search, place: int) -> None:
    """Count the labels under each stencil, all at once: in four bits each along a row, and eight in all."""
    labels, along, totals = search.labels, search.sums[0], search.sums[1]
    top, left = np.uint64(search.corners[place, 0]), np.uint64(search.corners[place, 1])
    totals[:] = 0
    for y in range(_SIDE):
        running = 0
        for x in range(_SIDE):
            running += 1 << 4 * int(labels[top + np.uint64(y), left + np.uint64(x)])
            along[x + 1] = running
        for stencil in range(len(_STENCILS)):
            row = along[_STENCILS[stencil, y, 1]] - along[_STENCILS[stencil, y, 0]]
            totals[2 * stencil] += row & _LOW_NIBBLES
            totals[2 * stencil + 1] += row >> 4 & _LOW_NIBBLES
    for stencil in range(len(_STENCILS)):
        for label in range(_UNKNOWN + 1):
            search.counts[place, stencil, label] = totals[2 * stencil + label % 2] >> 8 * (label // 2) & 255
    search.stale[place] = False


@inner_kernel
def _mask_out(search: _Search, sprite: int, labels: int) -> None:
    """Strike out a found sprite's pixels that have certain labels. `labels` has a bit for each label."""
    top, left, corners = search.found[sprite, 1], search.found[sprite, 2], search.corners
    for y in range(top - 1, top + _SIDE + 2):
        for x in range(left - 1, left + _SIDE + 1):
            if labels >> int(search.labels[y, x]) & 1:
                search.labels[y, x] = _UNKNOWN
    for place in range(len(corners)):
        if abs(corners[place, 0] - top) <= _SIDE + 1 and abs(corners[place, 1] - left) <= _SIDE:
            search.stale[place] = True


@inner_kernel
def _amount(counts: NDArray[np.int16], place: int, kind: int) -> int:
    """Return how many pixels have the colours of that kind of sprite. Striking out can only lower this."""
    if kind == _PACMAN:
        return int(counts[place, _DISC, _PACMAN])
    if kind == _POINTS:
        return int(counts[place, _BOX, _CYAN])
    if kind == _EYES:
        return int(counts[place, _FACE, _WHITE] + counts[place, _FACE, _EDIBLE])
    if kind == _FRUIT:
        box = counts[place, _BOX]
        return int(box[_RED] + box[_ORANGE] + box[_GREEN] + box[_PACMAN])
    return int(counts[place, _BODY, kind])


@inner_kernel
def _fit(counts: NDArray[np.int16], place: int, kind: int, eyes: int, filled: float) -> int:
    own, body = _amount(counts, place, kind), counts[place, _BODY]
    face, box = counts[place, _FACE], counts[place, _BOX]
    if kind == _PACMAN:
        bow = box[_RED] + box[_ORANGE] + box[_UNKNOWN] // 8 >= 3
        return own - int(counts[place, _DISC, _BLACK]) // 4 if bow else _NO_FIT
    if kind == _EYES:
        return own if face[_EDIBLE] >= 2 and face[_WHITE] >= _WHOLE_EYES else _NO_FIT
    if kind == _FRUIT:
        return own - int(counts[place, _DISC, _BLACK]) // 4
    if kind == _POINTS:
        return own
    pale = face[_WHITE] + face[_EDIBLE] + face[_PINK] + face[_PEACH] + face[_UNKNOWN]
    # The points for one blue ghost may be written in cyan across another.
    written = kind <= _ORANGE and body[_EDIBLE] >= 30 and own <= 70
    if body[_BLACK] > (1 - filled) * _BODY_AREA or pale < eyes or written:
        return _NO_FIT
    # On an orange or a pretzel, only its eyes tell where the orange ghost is.
    by_eyes = 3 * face[_WHITE] if kind == _ORANGE and own >= _WHOLE_BODY else 0
    return int(own + box[kind] - body[_BLACK] + by_eyes)


@inner_kernel
def _is_clear(counts: NDArray[np.int16], place: int, kind: int) -> bool:
    """Return whether enough shows to tell her or a ghost from a fruit of the same colour."""
    own = _amount(counts, place, kind)
    if _RED <= kind <= _ORANGE:
        return own >= _WHOLE_BODY and counts[place, _FACE, _WHITE] >= _WHOLE_EYES
    return own >= (_WHOLE_PACMAN if kind == _PACMAN else _WHOLE_FRUIT if kind == _FRUIT else 0)


@inner_kernel
def _which_fruit(box: NDArray[np.int16]) -> int:
    """Tell the fruit by its main colour, and then by its leaves and stalks."""
    most, leaf = max(box[_RED], box[_ORANGE], box[_GREEN], box[_PACMAN]), box[_GREEN] >= _LEAST_LEAF
    if most == box[_RED]:
        return _STRAWBERRY if leaf else _CHERRY if box[_ORANGE] >= _LEAST_STALKS else _APPLE
    if most == box[_ORANGE]:
        return _AN_ORANGE if leaf else _PRETZEL
    return _PEAR if most == box[_GREEN] else _BANANA


@inner_kernel
def _number_found(search: _Search) -> int:
    total = 0
    while search.found[total, 0]:
        total += 1
    return total


@inner_kernel
def _take(search: _Search, kind: int, least: int, eyes: int, filled: float) -> bool:
    """Record a sprite in the middle of the places that fit best. Return whether any place fits."""
    corners, counts, fits = search.corners, search.counts, search.fits
    best, sprite = 0, _number_found(search)
    for place in range(len(corners)):
        fits[place] = _NO_FIT
        if _amount(counts, place, kind) >= least:
            if search.stale[place]:
                _count(search, place)
            if _amount(counts, place, kind) >= least:
                fits[place] = _fit(counts, place, kind, eyes, filled)
                best = place if fits[place] > fits[best] else best
    if not len(corners) or fits[best] == _NO_FIT or sprite == _MOST_SPRITES:
        return False
    ties = tops = lefts = 0
    for place in range(len(corners)):
        top, left = corners[place, 0], corners[place, 1]
        is_near = max(abs(top - corners[best, 0]), abs(left - corners[best, 1])) < 5
        if is_near and fits[place] >= fits[best] - 1:
            ties, tops, lefts = ties + 1, tops + top, lefts + left
    found = search.found[sprite]
    found[0] = _which_fruit(counts[best, _BOX]) if kind == _FRUIT else kind
    found[1], found[2], found[3] = round(tops / ties), round(lefts / ties), _is_clear(counts, best, kind)
    return True


@inner_kernel
def _is_a_blurred_face(labels: Picture, top: int, left: int) -> bool:
    """Return whether a pink ghost is only an edible ghost's face, which scaling has smeared into pink."""
    body = beside = 0
    for y in range(top - 1, top + _SIDE + 2):
        for x in range(left - 1, left + _SIDE + 1):
            body += (labels[y, x] == _WHITE) | (labels[y, x] == _EDIBLE)
    if body < _LEAST_EDIBLE_BODY:
        return False
    for y in range(top - 1, top + _SIDE + 2):
        for x in range(left - 1, left + _SIDE + 1):
            fringe = False
            for near in range(9):
                label = labels[y + near // 3 - 1, x + near % 3 - 1]
                fringe |= (label == _RED) | (label == _PEACH)
            beside += labels[y, x] == _PINK and not fringe
    return beside < _LEAST_BESIDE_A_FACE


@inner_kernel
def _find_coloured_ghosts(search: _Search) -> None:
    found = search.found
    for label in range(_RED, _ORANGE + 1):
        # The red ghost is never under another, so a little red is fruit, unless it is at an edge.
        least, eyes = (45, 16) if label == _RED else (20, 0)
        last = found[_number_found(search)]
        taken = _take(search, label, least, eyes, _SOLID)
        if taken and label == _PINK and _is_a_blurred_face(search.labels, last[1], last[2]):
            last[0] = 0
        if label == _RED and not taken and _take(search, label, 20, 0, _SOLID):
            is_on_screen = _PAD <= last[2] <= search.labels.shape[1] - _PAD - _SIDE
            last[0] = 0 if is_on_screen else label
    if not found[0, 0]:
        # Some ports draw smaller ghosts, and without ghosts she would seem dead. A lone match may be fruit.
        for label in range(_RED, _ORANGE + 1):
            _take(search, label, 45, 8, _SOLID_IF_SMALL)
        if not found[1, 0]:
            found[0, 0] = 0


@kernel
def _find(
    labels: Picture,
    floor: Picture,
    masked: Picture,
    food_label: int,
    positions: Numbers,
    weights: NDArray[np.int8],
) -> Numbers:
    bare = _bare(labels, floor, masked, food_label)
    corners = _lit_corners(bare, positions)
    places, found = len(corners), np.zeros((_MOST_SPRITES + 1, 5), np.int64)
    counts = np.empty((places, len(_STENCILS), _UNKNOWN + 1), np.int16)
    stale, fits = np.empty(places, np.bool_), np.empty(places, np.int64)
    search = _Search(bare.copy(), corners, counts, stale, fits, found, np.zeros((2, _SIDE + 1), np.int64))
    for place in range(places):
        _count(search, place)

    _find_coloured_ghosts(search)
    ghosts = _number_found(search)
    # Eyes and fruit come last, in what the solid sprites leave unexplained.
    for kind, least in ((_PACMAN, 24), (_POINTS, 18), (_EDIBLE, 24), (_WHITE, 45), (_EYES, 24), (_FRUIT, 12)):
        for sprite in range(ghosts if kind == _POINTS else 0):
            _mask_out(search, sprite, _EYE_LABELS | 1 << found[sprite, 0])
        for sprite in range(_number_found(search) if kind == _EYES else 0):
            # Eyes are drawn over her.
            _mask_out(search, sprite, _EVERY_LABEL - (_EYE_LABELS if found[sprite, 0] == _PACMAN else 0))
        while _take(search, kind, least, 0, _SOLID) and kind in (_EDIBLE, _WHITE, _EYES):
            _mask_out(search, _number_found(search) - 1, _EYE_LABELS if kind == _EYES else 1 << kind)
    for row in found[: _number_found(search)]:
        row[4] = NOWHERE
        if row[0] <= _EDIBLE:
            row[1], row[2], row[4] = best_place(bare, weights, row[0], row[1], row[2])
        if _RED <= row[0] <= _ORANGE:
            row[4] = read_eyes(bare, row[0], row[1], row[2])
    return found[: _number_found(search)]


def at_an_edge(x: float) -> bool:
    """Return whether a sprite at this x is partly off the screen."""
    return not _HALF < x < SIZE[0] - 1 - _HALF


class SpriteFinder:
    def __init__(self, layout: Layout) -> None:
        self._floor = floor_pixels(layout.board.number).astype(np.uint8)
        self._floor[_PEN_FLOOR] = 1
        self._floor[:MAZE_TOP] = self._floor[MAZE_BOTTOM:] = 0
        self._masked = layout.food.astype(np.uint8)
        """This is 1 where the food's colour label is to be ignored, and 2 where every label is."""
        self._masked[_DOOR] = 2
        positions = np.pad(layout.positions, ((0, 0), (_BEYOND, _BEYOND)), mode="edge")
        self._corners = np.ascontiguousarray(
            np.argwhere(positions) - (int(_HALF), int(_HALF) + _BEYOND - _PAD)
        )

    def find(self, labels: Picture, food_label: int) -> list[Sprite]:
        found = _find(labels, self._floor, self._masked, food_label, self._corners, WEIGHTS).tolist()
        return [
            Sprite(*_KINDS[kind], (left - _PAD + _HALF) % LAP, top + _HALF, bool(clear), eyes)
            for kind, top, left, clear, eyes in found
        ]
