"""The records that the simulator works on. Speeds are in steps a frame, and times in frames."""

from mspacbot.compiled import record_type

RUNNING, CAUGHT, CLEARED, CUT, STALLED = range(5)
"""How play stands when a kernel returns."""
FRUIT = 4
"""The fruit's place among the movers, after the ghosts."""

GAME = record_type(
    # What holds for a level.
    speed="f8",
    frightening_speed="f8",
    edible_speed="f8",
    eyes_speed="f8",
    dot_frames="f8",
    corner_gain="f8",
    reversal_frames="f8",  # lost in turning back, as keys come late
    unseen_steps="i4",  # for which a ghost's turn is not yet seen
    catch_steps="i4",
    decision_steps="i4",
    calm_decision_steps="i4",
    ghost_pause="f8",
    pen_frames="f8",
    fruit_frames="f8",
    fruit_points="i4",
    fruit_dots=("i4", (2,)),
    door=("i4", (2,)),  # the slots by which a ghost may leave the pen's door
    fruit_entry=("i4", (2,)),
    last_frame="f8",
    stall_frames="f8",
    # What changes.
    slot="i4",
    nearest="i4",  # steps to the nearest ghost, capped
    frame="f8",
    score="i8",
    dots="i4",
    pills="i4",
    eaten="i4",  # dots and pills, on this level
    fruits="i4",  # that have come on this level
    ghosts_caught="i4",  # with this pill
    played="f8",  # frames in which she could move
    scored_at="f8",  # by that clock
)

MOVER = record_type(
    slot="i4",
    came_by="i4",  # the last slot of its lane before
    walked="f8",
    wait="f8",  # a ghost's frames until it is out of the pen; the fruit's until it has gone
    homing="f8",  # of those, the frames for which it is only eyes
    edible="?",
    aim="i4",
)
