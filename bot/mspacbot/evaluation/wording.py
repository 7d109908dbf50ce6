"""Format figures for people to read."""

from mspacbot.evaluation.statistics import Summary
from mspacbot.model import World


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def with_interval(summary: Summary) -> str:
    interval = f" (95%: {number(summary.ci95[0])} to {number(summary.ci95[1])})" if summary.ci95 else ""
    return number(summary.mean) + interval


def counted(count: int, one: str, several: str = "") -> str:
    return f"{count:,} {one if count == 1 else several or one + 's'}"


def picture_rate(rate: float) -> str:
    return f"{counted(round(rate), 'picture')} a second"


def standing(world: World) -> str:
    points = counted(world.score, "point") if world.score_seen else "no score read"
    return f"{points}, level {world.level}"


def speed_and_delay(rate: float | None, delay: float | None) -> str:
    late = "delay not yet measured" if delay is None else f"delay {delay:.1f} frames"
    return f"{picture_rate(rate)}, {late}" if rate else late


def duration(seconds: float) -> str:
    units = ((86_400, "day"), (3600, "hour"), (60, "minute"))
    size, unit = next((each for each in units if seconds >= 2 * each[0]), (1, "second"))
    return counted(round(seconds / size), unit)
