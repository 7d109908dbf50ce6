"""Figures, as people read them."""

from mspacbot.games.statistics import Summary


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def interval(summary: Summary) -> str:
    return f" (95%: {number(summary.ci95[0])} to {number(summary.ci95[1])})" if summary.ci95 else ""


def counted(count: int, one: str, several: str = "") -> str:
    return f"{count:,} {one if count == 1 else several or one + 's'}"
