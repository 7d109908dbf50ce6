"""Match sprite masks against the pixels that differ from the backdrop.

Each such pixel votes for the colours that could have made it, at full strength or blended with
the floor. A mask scores the votes under it, less bare floor under it and votes around it. Shape
therefore settles what colour cannot, such as her against the orange ghost.
"""

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import kernel, summing_kernel

FULL_VOTE = 100
FAINTEST = 0.4  # the weakest blend with the floor that still counts as a colour
RIVALRY = 45.0  # a colour loses its vote when another fits better by this much, in RGB
STRANGE = 90.0  # or when it is itself this far off
STRONG_VOTE = 45
LEAST_PIXELS = 10
SPACING = 3  # every third pixel is enough to tell where to look
MOST_CANDIDATES, MOST_SPRITES = 1500, 12

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]


@kernel
def unexplained(
    picture: Bytes, points: NDArray[np.int32], scenery: Bytes, tolerance: float
) -> NDArray[np.int32]:
    """Those of `points` at which `picture` differs from the picture of the scenery."""
    kept, total = np.empty_like(points), 0
    for point in range(len(points)):
        x, y = np.uint32(points[point, 0]), np.uint32(points[point, 1])
        difference = np.int32(0)
        for channel in range(3):
            difference += abs(np.int32(picture[y, x, channel]) - np.int32(scenery[y, x, channel]))
        if difference > tolerance:
            kept[total, 0], kept[total, 1] = x, y
            total += 1
    return kept[:total]


@kernel
def _vote(
    picture: Bytes, points: NDArray[np.int32], scenery: Bytes, floor: Floats, inks: Floats, votes: Bytes
) -> None:
    """Fill `votes`, by (colour, y, x). The last of `inks` is the walls', which competes only on `scenery`."""
    count = len(inks)
    away = inks - floor
    lengths = (away * away).sum(axis=1) + 1
    errors, blends = np.empty(count, np.float32), np.empty(count, np.float32)
    for point in range(len(points)):
        x, y = np.uint32(points[point, 0]), np.uint32(points[point, 1])
        red, green, blue = (
            picture[y, x, 0] - floor[0],
            picture[y, x, 1] - floor[1],
            picture[y, x, 2] - floor[2],
        )
        if x > 0 and point > 0 and points[point - 1, 0] == x - 1 and points[point - 1, 1] == y:
            alike = scenery[y, x] == scenery[y, x - 1]
            for channel in range(3):
                alike &= picture[y, x, channel] == picture[y, x - 1, channel]
            if alike:  # most of a sprite is one colour
                for ink in range(count - 1):
                    votes[ink, y, x] = votes[ink, y, x - 1]
                continue
        best = STRANGE
        for ink in range(count if scenery[y, x] else count - 1):
            along = red * away[ink, 0] + green * away[ink, 1] + blue * away[ink, 2]
            blend = min(max(along / lengths[ink], FAINTEST), 1.1)
            squared = (
                red * red + green * green + blue * blue - 2 * blend * along + blend * blend * lengths[ink]
            )
            errors[ink] = np.sqrt(max(squared, 0.0)) + 20 * abs(1 - blend)
            blends[ink] = blend
            best = min(best, errors[ink])
        for ink in range(count - 1):
            share = min(1 - (errors[ink] - best) / RIVALRY, 2 - 2 * errors[ink] / STRANGE)
            if share > 0:
                votes[ink, y, x] = int(FULL_VOTE * share * min(0.25 + 0.8 * blends[ink], 1.0))


@kernel
def _candidates(
    votes: Bytes, points: NDArray[np.int32], lanes: Bytes, height: int, width: int
) -> NDArray[np.int32]:
    """(colour, top, left) of the boxes in a lane that hold enough pixels of the colour."""
    found = np.empty((MOST_CANDIDATES, 3), np.int32)
    total, (_, rows, columns) = 0, votes.shape
    counts = np.zeros((rows, columns), np.uint8)
    near = np.empty((rows * columns, 2), np.int16)
    for ink in range(len(votes)):
        boxes = 0
        strong = [
            point
            for point in range(len(points))
            if votes[ink, points[point, 1], points[point, 0]] >= STRONG_VOTE
        ]
        if len(strong) < LEAST_PIXELS:
            continue
        lane = lanes[ink]
        for point in strong[::SPACING]:
            x, y = points[point, 0], points[point, 1]
            for row in range(max(y - height + 1, 0), y + 1):
                for column in range(x - width + 1, x + 1):
                    top, left = np.uint32(row), np.uint32(column + columns if column < 0 else column)
                    if lane[top, left]:
                        counts[top, left] += 1
                        if counts[top, left] == 1:
                            near[boxes, 0], near[boxes, 1] = top, left
                            boxes += 1
        for box in range(boxes):
            top, left = near[box, 0], near[box, 1]
            if counts[top, left] * SPACING >= LEAST_PIXELS - SPACING + 1 and total < MOST_CANDIDATES:
                found[total, 0], found[total, 1], found[total, 2] = ink, top, left
                total += 1
            counts[top, left] = 0
    return found[:total]


@kernel
def _weigh(votes: Bytes, bare: Bytes, ink: int, top: int, left: int, gains: Floats, width: int) -> float:
    """Fill `gains` with what each pixel of a box is worth to a mask, and return the box's votes."""
    columns, around = votes.shape[2], 0
    for row in range(len(gains) // width):
        y = np.uint32(top + row)  # unsigned indices spare numba a check for negative ones
        for column in range(width):
            x = np.uint32(left + column - (columns if left + column >= columns else 0))
            vote = votes[np.uint32(ink), y, x]
            around += vote
            gains[np.uint32(row * width + column)] = 2 * np.int32(vote) - (FULL_VOTE if bare[y, x] else 0)
    return around


@summing_kernel
def _overlap(masks: Floats, mask: int, gains: Floats) -> float:
    total = np.float32(0)
    for pixel in range(len(gains)):
        total += masks[np.uint32(mask), pixel] * gains[pixel]
    return float(total)


@kernel
def match_sprites(
    picture: Bytes,
    points: NDArray[np.int32],
    bare: Bytes,
    scenery: Bytes,
    lanes: Bytes,
    floor: Floats,
    inks: Floats,
    masks: Floats,
    first_mask: NDArray[np.int64],
    least: Floats,
    votes: Bytes,
) -> Floats:
    """Rows of (mask, left, top, score in pixels, red, green, blue), best first.

    Colour `i` is matched with `masks[first_mask[i]:first_mask[i + 1]]` wherever `lanes[i]` is set.
    The colour given is the mean under the mask. Sprites wrap round the picture's sides.
    `votes` is working space of the shape of `lanes`, and must be all zero.
    """
    height, width = masks.shape[1:]
    flat = masks.reshape(len(masks), -1)
    _vote(picture, points, scenery, floor, inks, votes)
    places = _candidates(votes, points, lanes, height, width)
    gains = np.empty(height * width, np.float32)
    scores, chosen = np.zeros(len(places), np.int64), np.zeros(len(places), np.int64)
    stale = np.ones(len(places), np.bool_)
    sprites = np.zeros((MOST_SPRITES, 7), np.float32)
    columns = votes.shape[2]
    for total in range(MOST_SPRITES):
        for place in range(len(places)):
            if not stale[place]:
                continue
            ink, top, left = places[place, 0], places[place, 1], places[place, 2]
            around = _weigh(votes, bare, ink, top, left, gains, width)
            scores[place] = 0
            for mask in range(first_mask[ink], first_mask[ink + 1]):
                if around >= least[mask] * FULL_VOTE and around > scores[place]:
                    score = int(_overlap(flat, mask, gains) - around)
                    if score >= least[mask] * FULL_VOTE and score > scores[place]:
                        chosen[place], scores[place] = mask, score
        if len(places) == 0 or scores.max() == 0:
            return sprites[:total]
        winner = scores.argmax()
        ink, top, left = places[winner, 0], places[winner, 1], places[winner, 2]
        sprite, owned = sprites[total], 0
        sprite[0], sprite[1], sprite[2], sprite[3] = chosen[winner], left, top, scores[winner] / FULL_VOTE
        for row in range(height):
            for column in range(width):
                x, y = (left + column) % columns, top + row
                if masks[chosen[winner], row, column] and votes[ink, y, x] > 0.3 * FULL_VOTE:
                    owned += 1
                    for channel in range(3):
                        sprite[4 + channel] += picture[y, x, channel]
                    for other in range(len(votes)):  # a pixel belongs to one sprite
                        votes[other, y, x] = 0
                votes[ink, y, x] = 0
        sprite[4:] /= max(owned, 1)
        for place in range(len(places)):
            across = abs(places[place, 2] - left)
            # Taking pixels away seldom helps a place that had no match.
            stale[place] = (
                scores[place] > 0
                and abs(places[place, 1] - top) < height
                and min(across, columns - across) < width
            )
    return sprites
