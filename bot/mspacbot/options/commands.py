"""Each command's options, with their help and defaults. A class's docstring is its command's help."""

import math
import time
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from cyclopts import Parameter

from mspacbot.errors import BadInput
from mspacbot.options import (
    AGENT,
    DEFAULT_AGENT,
    GAMES,
    OUTPUT,
    SOURCE,
    TUNING,
    Attach,
    ConnectionOptions,
    Delay,
    EditionName,
    Fitness,
    OptimiserName,
    Private,
    Region,
    RomPath,
    check_ranges,
    option,
)

STOP_KEY, STOP_KEY_IN_RETROARCH, CLIP_KEY = "f8", "f10", "v"  # In RetroArch, F8 takes a screenshot.
BENCH_GAMES, COMPARE_GAMES, CHECKPOINTS, FINAL_TRIALS = 30, 20, 3, 120


class MethodDefaults(NamedTuple):
    """The values that `evolve` takes for the options of these names when they are left out."""

    games: int
    population: int | None = None
    learning_rate: float | None = None
    anneal: float | None = None
    generations: int = 50
    final_games: int = 60  # That many can show a gain of 15%.


METHODS = {
    "es": MethodDefaults(games=5),
    "race": MethodDefaults(games=9),
    "cma": MethodDefaults(games=5),
    "pbil": MethodDefaults(games=10, population=25, learning_rate=0.05, anneal=1.0),
    "spsa": MethodDefaults(games=1, population=16, generations=120),
    "--discover": MethodDefaults(games=9, population=60, generations=60, final_games=15),
}


def _by_method(field: str) -> str:
    """Describe an option's defaults for `--help`, as in "5; race 9; pbil 10"."""
    usual = getattr(METHODS["es"], field)
    others = (f"{name} {value}" for name, each in METHODS.items() if (value := getattr(each, field)) != usual)
    return "; ".join([str(usual)] * bool(usual) + [*others])


_AGENTS = (
    "lookahead, discovered, handa, gallagher, random, FILE.rules, FILE.fcl, FILE.py:CLASS or MODULE:CLASS."
)
_Params = Annotated[str | None, option(AGENT, "SOURCE", "Take the parameters from a file, run or preset.")]
_Checkpoints = Annotated[
    int | None, option(OUTPUT, "N", "Measure the learning curve at N points between its ends.", CHECKPOINTS)
]


@dataclass(kw_only=True)
class CommandOptions:
    json: Annotated[bool, option(OUTPUT, None, "Print only JSON lines.")] = False

    def __post_init__(self) -> None:
        check_ranges(**vars(self))
        plot = getattr(self, "plot", None)
        if plot and not (plot.suffix.lower() in (".png", ".svg", ".pdf") and plot.parent.is_dir()):
            raise BadInput(f"Cannot draw {plot}. Name a .png, .svg or .pdf file in a folder that exists.")


@dataclass(kw_only=True)
class AgentOptions(CommandOptions):
    agent: Annotated[
        str | None, option(AGENT, "AGENT", _AGENTS, f"the one that --params is for, else {DEFAULT_AGENT}")
    ] = None
    params: _Params = None
    measures: Annotated[str | None, option(AGENT, "FILE.py", "Load your own measures for the rules.")] = None
    seed: Annotated[int | None, option(GAMES, "N", "The seed of the first game.", 0)] = None


@dataclass(kw_only=True)
class GameOptions(AgentOptions, ConnectionOptions):
    games: int | None = None
    seconds: Annotated[float | None, option(GAMES, "S", "Stop after playing this long in all.")] = None
    frames: Annotated[int | None, option(GAMES, "N", "End each game after N frames; 0 is no limit.")] = None
    stop_key: Annotated[
        str | None,
        option(GAMES, "KEY", "Stop at this key.", f"{STOP_KEY}; in your RetroArch {STOP_KEY_IN_RETROARCH}"),
    ] = None

    def deadline(self) -> float:
        """Return the time at which --seconds are up, if they begin now."""
        return time.time() + (self.seconds or math.inf)


@dataclass(kw_only=True)
class PlayOptions(GameOptions):
    """Play, and start a new game after each game over."""

    games: Annotated[int | None, option(GAMES, "N", "Play this many games.", "until stopped")] = None
    record: Annotated[Path | None, option(OUTPUT, "DIR", "Keep pictures and keys in a new folder.")] = None
    show: Annotated[bool, option(OUTPUT, None, "Show what the bot sees, and how its rules vote.")] = False
    clip_key: Annotated[
        str | None, option(OUTPUT, "KEY", "This key saves the last half minute as a video.", CLIP_KEY)
    ] = None


@dataclass(kw_only=True)
class ManyGamesOptions(GameOptions):
    fitness: Annotated[
        Fitness | None,
        option(GAMES, "NAME", "Judge games by this figure.", "a run's own; net for trials; else score"),
    ] = None
    workers: Annotated[int | None, option(GAMES, "N", "Use N processes.", "all cores; 1 in a window")] = None
    scheduler: Annotated[str | None, option(GAMES, "ADDRESS", "Play on this Dask cluster.")] = None


@dataclass(kw_only=True)
class BenchOptions(ManyGamesOptions):
    """Play many games, and give statistics."""

    games: Annotated[int, option(GAMES, "N", "Play this many games.", BENCH_GAMES)] = BENCH_GAMES
    versus: Annotated[
        list[str] | None, option(AGENT, "AGENT", "Compare with this agent. May be repeated.")
    ] = None
    versus_params: Annotated[
        list[str] | None, option(AGENT, "SOURCE", "Compare with these parameters. May be repeated.")
    ] = None
    sequential: Annotated[bool, option(GAMES, None, "End a comparison once its outcome is clear.")] = False
    worth: Annotated[bool, option(GAMES, None, "Measure the points that each rule adds.")] = False
    plot: Annotated[
        Path | None, option(OUTPUT, "FILE", "Draw the scores and deaths: .png, .svg or .pdf.")
    ] = None
    deaths: Annotated[Path | None, option(OUTPUT, "DIR", "Record each death, in a new folder.")] = None


@dataclass
class EvolveOptions(ManyGamesOptions):
    """Tune an agent by playing games, or resume a run."""

    run_dir: Annotated[Path, Parameter(help="A new folder, or a run to resume.")]
    _: KW_ONLY
    games: Annotated[int | None, option(GAMES, "N", "Games for each candidate.", _by_method("games"))] = None
    discover: Annotated[
        bool, option(TUNING, None, "Evolve the rules themselves, from nothing or from those of --agent.")
    ] = False
    optimiser: Annotated[
        OptimiserName | None,
        option(TUNING, "NAME", "Tune with this algorithm.", "es; spsa on trials; pbil for gallagher"),
    ] = None
    generations: Annotated[
        int | None, option(TUNING, "N", "End the run at this generation.", _by_method("generations"))
    ] = None
    budget: Annotated[int | None, option(TUNING, "GAMES", "End the run at this many games instead.")] = None
    tune: Annotated[str | None, option(TUNING, "NAME,NAME", "Vary only these parameters, or `all`.")] = None
    population: Annotated[
        int | None, option(TUNING, "N", "Candidates in each generation.", _by_method("population"))
    ] = None
    learning_rate: Annotated[
        float | None, option(TUNING, "A", "How far the mean moves to the best.", _by_method("learning_rate"))
    ] = None
    anneal: Annotated[
        float | None, option(TUNING, "F", "Multiply pbil's rate and deviations by F in each generation.")
    ] = None
    final_games: Annotated[
        int | None,
        option(OUTPUT, "N", "Games of the report.", f"{_by_method('final_games')}; trials {FINAL_TRIALS}"),
    ] = None
    plots: Annotated[Literal["png", "svg", "pdf"], option(OUTPUT, "FORMAT", "The plots' format.", "png")] = (
        "png"
    )
    checkpoints: _Checkpoints = None


@dataclass
class CompareOptions(ManyGamesOptions):
    """Play several runs' results on the same fresh seeds."""

    run_dirs: Annotated[list[Path], Parameter(help="Folders that evolve made.")]
    _: KW_ONLY
    agent: Annotated[
        list[str] | None, option(AGENT, "AGENT", "The Python agent that a run tuned. May be repeated.")
    ] = None  # type: ignore[assignment]
    games: Annotated[int, option(GAMES, "N", "Games for each run.", COMPARE_GAMES)] = COMPARE_GAMES
    table: Annotated[Path | None, option(OUTPUT, "FILE", "Write the table as CSV.")] = None
    plot: Annotated[Path | None, option(OUTPUT, "FILE", "Draw learning curves: .png, .svg or .pdf.")] = None
    checkpoints: _Checkpoints = None


@dataclass
class ReplayOptions(AgentOptions):
    """Run vision and an agent over a recording, a video or images."""

    source: Annotated[Path, Parameter(help="A recording, a video, an image or a folder of images.")]
    _: KW_ONLY
    edition: EditionName = None
    delay: Delay = None
    first: Annotated[
        str, option(GAMES, "WHEN", "Begin at this frame, or at a time such as 0:20.", 0, name="--from")
    ] = "0"
    last: Annotated[str | None, option(GAMES, "WHEN", "End at this frame or time.", name="--to")] = None
    show: Annotated[bool, option(OUTPUT, None, "Open the viewer, which can pause, step and jump.")] = False
    video: Annotated[Path | None, option(OUTPUT, "FILE", "Film the bot's view: .mp4, .webm or .gif.")] = None
    explain: Annotated[int | None, option(OUTPUT, "FRAME", "Show how that frame was decided.")] = None
    table: Annotated[Path | None, option(OUTPUT, "FILE", "Write states, actions and rewards as CSV.")] = None
    plot: Annotated[Path | None, option(OUTPUT, "FILE", "Draw the rules' votes: .png, .svg or .pdf.")] = None
    game_only: Annotated[bool, option(OUTPUT, None, "Film the game alone, without flicker.")] = False


@dataclass
class RulesOptions(CommandOptions):
    """Print an agent's rule base as a rule file, or list the measures."""

    agent: Annotated[str | None, Parameter(help="An agent's name, a rule file, an FCL file or a run.")] = None
    _: KW_ONLY
    params: _Params = None
    edition: Annotated[str | None, option(AGENT, "NAME", "Take the rules for this edition.", "atari")] = None
    measures: Annotated[
        str | None, option(OUTPUT, "[FILE.py]", "List the measures that rules may name, with your own.")
    ] = None
    at: Annotated[
        list[str] | None,
        option(OUTPUT, "NAME=VALUE ...", "Evaluate the rules at these inputs.", consume_multiple=True),
    ] = None
    surface: Annotated[str | None, option(OUTPUT, "X,Y", "Have --plot draw outputs over two inputs.")] = None
    plot: Annotated[Path | None, option(OUTPUT, "FILE", "Draw the terms: .png, .svg or .pdf.")] = None
    fcl: Annotated[bool, option(OUTPUT, None, "Print in the Fuzzy Control Language.")] = False
    fll: Annotated[bool, option(OUTPUT, None, "Print in the format of fuzzylite.")] = False


@dataclass(kw_only=True)
class CalibrateOptions(CommandOptions):
    """Find the game on the screen or in an image."""

    attach: Attach = None
    region: Region = None
    image: Annotated[Path | None, option(SOURCE, "FILE", "Look in a screenshot.")] = None
    edition: EditionName = None
    save: Annotated[Path | None, option(OUTPUT, "FILE", "Write a profile, for play --profile.")] = None
    picture: Annotated[Path | None, option(OUTPUT, "FILE", "Draw what was found: .png or .jpg.")] = None
    show: Annotated[bool, option(OUTPUT, None, "Show what was found in a window.")] = False


@dataclass(kw_only=True)
class DoctorOptions(CommandOptions):
    """Check this computer, and say how to mend what is missing."""

    edition: EditionName = None
    rom: RomPath = None
    private: Private = False


COMMANDS: dict[type[CommandOptions], str] = {
    PlayOptions: "play",
    ReplayOptions: "replay",
    BenchOptions: "bench",
    EvolveOptions: "evolve",
    CompareOptions: "compare",
    RulesOptions: "rules",
    CalibrateOptions: "calibrate",
    DoctorOptions: "doctor",
}
"""Each command's name, which is also that of its module in `cli/`."""
