"""Match sprite masks against the pixels that differ from the backdrop.

Each such pixel votes for the colours that could have made it, at full strength or blended with the floor. A
mask's score is the sum of the votes under it, less a penalty for bare floor under it and for votes around it.
Shape thus tells apart sprites of like colours, such as Ms. Pac-Man and the orange ghost.

A row of a sprite is eight pixels, so it is handled as one 64-bit word, with a byte for each pixel and the
leftmost pixel lowest. Votes are kept by (y, word of the row, colour).
"""

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import inner_kernel, kernel

WIDTH, HEIGHT = 8, 10  # Every mask has this size.
FULL_VOTE = 100  # This is under 128, so that no word is negative.
FAINTEST = 0.4  # This is the weakest blend with the floor that still counts as a colour.
RIVAL_MARGIN = 45.0  # A colour gets no vote when another fits better by this much, in RGB.
MOST_COLOUR_ERROR = 90.0  # A colour gets no vote when it is this far from the pixel's, in RGB.
STRONG_VOTE = 45
OWNING_VOTE = 30  # A pixel under a matched mask belongs to that sprite if it has a greater vote.
LEAST_PIXELS = 10
SPACING = 3  # Every third pixel is enough to tell where to look.
MOST_CANDIDATES, MOST_SPRITES = 1500, 12

_REMEMBERED_SHADES = 61
_EVEN_BYTES = 0x00FF00FF00FF00FF
_LOWEST_BIT = np.array([max((bits & -bits).bit_length() - 1, 0) for bits in range(256)], np.uint8)

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Words = NDArray[np.int64]
Indices = NDArray[np.int32]


def pack_masks(masks: NDArray[np.bool_]) -> Words:
    """Return a word for each (mask, row), in which all the bits of a pixel are set or clear."""
    return (masks.astype(np.uint8) * 255).view(np.int64).reshape(len(masks), HEIGHT)


def pack_positions(positions: NDArray[np.bool_]) -> Bytes:
    """Pack a sprite's positions as bits, so that bit x of a row is the leftmost box over column x."""
    return np.packbits(
        np.concatenate([positions[..., 1 - WIDTH :], positions], axis=-1), axis=-1, bitorder="little"
    )


def blank_votes(colours: int, shape: tuple[int, ...]) -> Words:
    rows, columns = shape
    return np.zeros((rows, columns // WIDTH, colours), np.int64)


@inner_kernel
def _vote_of_pixel(
    pixel: Bytes,
    on_scenery: bool,
    floor: Floats,
    away: Floats,
    lengths: Floats,
    fits: Floats,
    pixel_votes: Words,
) -> None:
    """Fill `pixel_votes` with a pixel's rows of (colour, vote), and end them with a vote of 0.

    `away` leads from the floor to each colour, `lengths` are its squares, and `fits` is working space.
    """
    count, errors, blends = len(away), fits[0], fits[1]
    red, green, blue = pixel[0] - floor[0], pixel[1] - floor[1], pixel[2] - floor[2]
    best = MOST_COLOUR_ERROR
    for label in range(count if on_scenery else count - 1):
        along = red * away[label, 0] + green * away[label, 1] + blue * away[label, 2]
        blend = min(max(along / lengths[label], FAINTEST), 1.1)
        squared = red * red + green * green + blue * blue - 2 * blend * along + blend * blend * lengths[label]
        errors[label] = np.sqrt(max(squared, 0.0)) + 20 * abs(1 - blend)
        blends[label] = blend
        best = min(best, errors[label])
    entries = 0
    for label in range(count - 1):
        share = min(1 - (errors[label] - best) / RIVAL_MARGIN, 2 - 2 * errors[label] / MOST_COLOUR_ERROR)
        vote = int(FULL_VOTE * share * min(0.25 + 0.8 * blends[label], 1.0))
        if vote > 0:
            pixel_votes[entries, 0], pixel_votes[entries, 1] = label, vote
            entries += 1
    pixel_votes[entries, 1] = 0


@kernel
def _vote(
    picture: Bytes, points: Indices, scenery: Bytes, floor: Floats, labels: Floats, votes: Words
) -> tuple[Indices, Indices]:
    """Fill `votes`, and return for each colour the points that vote strongly for it, and how many.

    The last of `labels` is the walls', which competes only on `scenery`.
    """
    count = len(labels)
    away, lengths = np.empty_like(labels), np.zeros(count, np.float32)
    for label in range(count):
        for channel in range(3):
            away[label, channel] = labels[label, channel] - floor[channel]
            lengths[label] += away[label, channel] * away[label, channel]
        lengths[label] += np.float32(1)
    fits = np.empty((2, count), np.float32)
    # Most of a sprite is one shade, which need be judged only once.
    shades = np.full(_REMEMBERED_SHADES, -1, np.int64)
    remembered = np.empty((_REMEMBERED_SHADES, count, 2), np.int64)
    strong, strong_counts = np.empty((count - 1, len(points)), np.int32), np.zeros(count - 1, np.int32)
    for point in range(len(points)):
        # Unsigned indices spare numba a check for negative ones.
        x, y = np.uint32(points[point, 0]), np.uint32(points[point, 1])
        shade = np.int64(scenery[y, x])
        for channel in range(3):
            shade = shade << 8 | np.int64(picture[y, x, channel])
        slot = np.uint32(shade) % np.uint32(_REMEMBERED_SHADES)
        if shades[slot] != shade:
            shades[slot] = shade
            _vote_of_pixel(picture[y, x], scenery[y, x] > 0, floor, away, lengths, fits, remembered[slot])
        for entry in range(count):
            colour, vote = np.uint32(remembered[slot, entry, 0]), remembered[slot, entry, 1]
            if vote == 0:
                break
            votes[y, x // np.uint32(WIDTH), colour] |= vote << 8 * np.int64(x % WIDTH)
            if vote >= STRONG_VOTE:
                strong[colour, np.uint32(strong_counts[colour])] = point
                strong_counts[colour] += 1
    return strong, strong_counts


@kernel
def _candidates(
    points: Indices, strong: Indices, strong_counts: Indices, positions: Bytes, counts: Bytes
) -> Indices:
    """Return the (colour, top, left) of each box at a sprite's position with enough of that colour."""
    found = np.empty((MOST_CANDIDATES, 3), np.int32)
    total, columns = 0, counts.shape[1]
    near = np.empty((counts.size + 1, 2), np.uint16)
    for label in range(len(strong)):
        if strong_counts[label] < LEAST_PIXELS:
            continue
        boxes = np.uint32(0)
        for index in range(0, strong_counts[label], SPACING):
            point = np.uint32(strong[label, index])
            x, y = points[point, 0], points[point, 1]
            first_byte, second_byte = np.uint32(x >> 3), np.uint32((x >> 3) + 1)
            for row in range(max(y - HEIGHT + 1, 0), y + 1):
                top = np.uint32(row)
                both = np.int64(positions[label, top, second_byte]) << 8 | positions[label, top, first_byte]
                allowed = both >> (x & 7) & 255
                while allowed:
                    column = x - WIDTH + 1 + _LOWEST_BIT[allowed]
                    allowed &= allowed - 1
                    left = np.uint32(column + columns if column < 0 else column)
                    near[boxes, 0], near[boxes, 1] = top, left  # This is kept only the first time.
                    boxes += np.uint32(counts[top, left] == 0)
                    counts[top, left] += 1
        for box in range(boxes):
            top, left = near[box, 0], near[box, 1]
            if counts[top, left] * SPACING >= LEAST_PIXELS - SPACING + 1 and total < MOST_CANDIDATES:
                found[total, 0], found[total, 1], found[total, 2] = label, top, left
                total += 1
            counts[top, left] = 0
    return found[:total]


@inner_kernel
def _words_under(left: int, words_in_row: int) -> tuple[np.uint32, np.uint32, np.int64]:
    """Return the two words that a box's row straddles, and how many bits of the first lie before it."""
    first = left // WIDTH
    return (
        np.uint32(first),
        np.uint32(first + 1 if first + 1 < words_in_row else 0),
        np.int64(left % WIDTH * 8),
    )


@inner_kernel
def _straddle(first: int, second: int, shift: np.int64) -> np.int64:
    return first >> shift | second << 56 - shift << 8  # A shift by all 64 bits at once is undefined.


@inner_kernel
def _pair_sums(word: np.int64) -> np.int64:
    """Return four 16-bit sums of two bytes each, to which many rows can be added without overflow."""
    return (word & _EVEN_BYTES) + (word >> 8 & _EVEN_BYTES)


@inner_kernel
def _total(pair_sums: np.int64) -> np.int64:
    halves = pair_sums + (pair_sums >> 32)
    return halves + (halves >> 16) & 0xFFFF


@inner_kernel
def _best_mask(
    votes: Words,
    open_floor: Words,
    place: tuple[int, int, int],
    masks: Words,
    first_mask: Words,
    least: Words,
    box: Words,
) -> tuple[int, int]:
    """Return the colour's best mask at (colour, top, left), and its score, which is 0 if none fits."""
    label, top, left = np.uint32(place[0]), place[1], place[2]
    first, second, shift = _words_under(left, votes.shape[1])
    pair_sums = np.int64(0)
    for row in range(HEIGHT):
        y = np.uint32(top + row)
        box[0, row] = _straddle(votes[y, first, label], votes[y, second, label], shift)
        box[1, row] = _straddle(open_floor[y, first], open_floor[y, second], shift)
        pair_sums += _pair_sums(box[0, row])
    in_box, chosen, best = _total(pair_sums), 0, 0
    for choice in range(first_mask[label], first_mask[label + 1]):
        mask = np.uint32(choice)
        if in_box < least[mask] or in_box <= best:
            continue
        bare = np.int64(0)
        for row in range(HEIGHT):
            bare += box[1, row] & masks[mask, row]
        penalty = FULL_VOTE * _total(_pair_sums(bare))
        if in_box - penalty < least[mask] or in_box - penalty <= best:
            continue
        pair_sums = np.int64(0)
        for row in range(HEIGHT):
            pair_sums += _pair_sums(box[0, row] & masks[mask, row])
        under = _total(pair_sums)
        score = int(under - penalty - (in_box - under))
        if score >= least[mask] and score > best:
            chosen, best = choice, score
    return chosen, best


@inner_kernel
def _claim(picture: Bytes, votes: Words, place: tuple[int, int, int], mask: Words, colour: Floats) -> None:
    """Take a sprite's pixels out of the vote, and set `colour` to their mean."""
    label, top, left = np.uint32(place[0]), place[1], place[2]
    first, second, shift = _words_under(left, votes.shape[1])
    columns, before_box = picture.shape[1], (np.int64(1) << shift) - 1
    pixels, red, green, blue = 0, np.int64(0), np.int64(0), np.int64(0)
    for row in range(HEIGHT):
        y, owned = np.uint32(top + row), np.int64(0)
        under = _straddle(votes[y, first, label], votes[y, second, label], shift) & mask[row]
        for column in range(WIDTH):
            if under >> 8 * column & 255 > OWNING_VOTE:
                x = np.uint32(left + column - (columns if left + column >= columns else 0))
                red, green, blue = red + picture[y, x, 0], green + picture[y, x, 1], blue + picture[y, x, 2]
                owned |= np.int64(127) << 8 * column
                pixels += 1
        for other in range(votes.shape[2]):  # A pixel belongs to only one sprite.
            votes[y, first, other] &= ~(owned << shift)
            votes[y, second, other] &= ~(owned >> 56 - shift >> 8)
        votes[y, first, label] &= before_box
        votes[y, second, label] &= ~before_box
    pixels = max(pixels, 1)
    colour[0], colour[1], colour[2] = red / pixels, green / pixels, blue / pixels


@inner_kernel
def _clear(votes: Words, points: Indices) -> None:
    cleared = np.uint32(len(votes)), np.uint32(0)
    for point in range(len(points)):
        y, word = np.uint32(points[point, 1]), np.uint32(points[point, 0] // WIDTH)
        if (y, word) != cleared:
            cleared = y, word
            for label in range(votes.shape[2]):
                votes[y, word, label] = 0


@kernel
def match_sprites(
    picture: Bytes,
    points: Indices,
    open_floor: Bytes,
    scenery: Bytes,
    positions: Bytes,
    floor: Floats,
    labels: Floats,
    masks: Words,
    first_mask: Words,
    least: Words,
    votes: Words,
    counts: Bytes,
) -> Floats:
    """Return a row of (centre x, centre y, mask, score in pixels, red, green, blue) for each sprite.

    The best match comes first. Colour `i` is matched with `masks[first_mask[i]:first_mask[i + 1]]` wherever
    `positions[i]` is set, and a mask needs a score of `least` votes. The colour in a row is the mean under
    the mask. Sprites wrap round the picture's sides. `votes` and `counts` are working space, and are all zero
    before and after.
    """
    strong, strong_counts = _vote(picture, points, scenery, floor, labels, votes)
    places = _candidates(points, strong, strong_counts, positions, counts)
    floor_words, box = open_floor.view(np.int64), np.empty((2, HEIGHT), np.int64)
    scores, chosen, matched = np.empty(len(places), np.int64), np.empty(len(places), np.int64), 0
    for index in range(len(places)):
        place = places[index, 0], places[index, 1], places[index, 2]
        mask, score = _best_mask(votes, floor_words, place, masks, first_mask, least, box)
        if score:  # A place without a match is dropped, since taking pixels away seldom helps it.
            places[matched, 0], places[matched, 1], places[matched, 2] = place
            chosen[matched], scores[matched], matched = mask, score, matched + 1
    places = places[:matched]
    sprites, total = np.empty((MOST_SPRITES, 7), np.float32), 0
    while total < MOST_SPRITES:
        winner, best = 0, 0
        for index in range(len(places)):
            if scores[index] > best:
                winner, best = index, scores[index]
        if best == 0:
            break
        label, top, left = places[winner, 0], places[winner, 1], places[winner, 2]
        sprite = sprites[total]
        sprite[0], sprite[1] = (left + (WIDTH - 1) / 2) % picture.shape[1], top + (HEIGHT - 1) / 2
        sprite[2], sprite[3] = chosen[winner], best / FULL_VOTE
        _claim(picture, votes, (label, top, left), masks[chosen[winner]], sprite[4:])
        total += 1
        for index in range(len(places)):
            place = places[index, 0], places[index, 1], places[index, 2]
            across = abs(place[2] - left)
            overlaps = abs(place[1] - top) < HEIGHT and min(across, picture.shape[1] - across) < WIDTH
            if overlaps and scores[index]:
                chosen[index], scores[index] = _best_mask(
                    votes, floor_words, place, masks, first_mask, least, box
                )
    _clear(votes, points)
    return sprites[:total]
