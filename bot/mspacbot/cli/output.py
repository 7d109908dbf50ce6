"""Standard output: tables for people, JSON lines for programs."""

import sys

import msgspec
from rich.console import Console

from mspacbot.games.statistics import Summary

terminal = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_json(content: object) -> None:
    print(msgspec.json.encode(content).decode(), file=sys.__stdout__, flush=True)


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def interval(summary: Summary, count: int) -> str:
    return f" (95%: {number(summary.ci95[0])} to {number(summary.ci95[1])})" if count > 1 else ""
