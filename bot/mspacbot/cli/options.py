"""Each command's options, with their help and defaults."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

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

STOP_KEY, STOP_KEY_IN_RETROARCH, CLIP_KEY = "f8", "f10", "v"  # in RetroArch, F8 takes a screenshot
BENCH_GAMES, COMPARE_GAMES, GENERATIONS, CHECKPOINTS = 30, 20, 50, 3
TUNING_GAMES = {"es": 5, "cma": 5, "pbil": 10, "race": 9, "spsa": 1}
POPULATIONS, PBIL_LEARNING_RATE = {"pbil": 25, "spsa": 16}, 0.05
SPSA_GENERATIONS, FINAL_TRIALS = 120, 120
FINAL_GAMES = 60  # enough to show a gain of 15%
DISCOVERY_GAMES, DISCOVERY_POPULATION, DISCOVERY_GENERATIONS, DISCOVERY_FINAL_GAMES = 9, 60, 60, 15

_AGENTS = (
    "lookahead, discovered, handa, gallagher, random, FILE.rules, FILE.fcl, FILE.py:CLASS or MODULE:CLASS."
)
_Params = Annotated[str | None, option(AGENT, "SOURCE", "Its parameters: a file, run or preset.")]
_Checkpoints = Annotated[
    int | None, option(OUTPUT, "N", "Points of the learning curve between its two ends.", CHECKPOINTS)
]


@dataclass(kw_only=True)
class CommandOptions:
    json: Annotated[bool, option(OUTPUT, None, "Print only JSON lines.")] = False

    def __post_init__(self) -> None:
        check_ranges(**vars(self))


@dataclass(kw_only=True)
class AgentOptions(CommandOptions):
    agent: Annotated[
        str | None, option(AGENT, "AGENT", _AGENTS, f"the one that --params is for, else {DEFAULT_AGENT}")
    ] = None
    params: _Params = None
    measures: Annotated[str | None, option(AGENT, "FILE.py", "Your own measures, for its rules.")] = None
    seed: Annotated[int | None, option(GAMES, "N", "The first seed.", 0)] = None


@dataclass(kw_only=True)
class GameOptions(AgentOptions, ConnectionOptions):
    games: int | None = None
    seconds: Annotated[float | None, option(GAMES, "S", "Stop after playing this long in all.")] = None
    frames: Annotated[int | None, option(GAMES, "N", "Cut each game off here; 0 for no cut.")] = None
    stop_key: Annotated[
        str | None,
        option(
            GAMES,
            "KEY",
            "Stops the bot from any window.",
            f"{STOP_KEY}; in your own RetroArch, {STOP_KEY_IN_RETROARCH}",
        ),
    ] = None


@dataclass(kw_only=True)
class PlayOptions(GameOptions):
    games: Annotated[int | None, option(GAMES, "N", "How many games.", "until stopped")] = None
    record: Annotated[Path | None, option(OUTPUT, "DIR", "Keep pictures and keys in a new folder.")] = None
    show: Annotated[bool, option(OUTPUT, None, "Open the live view.")] = False
    clip_key: Annotated[
        str | None, option(OUTPUT, "KEY", "Saves the last half minute as a video.", CLIP_KEY)
    ] = None


@dataclass(kw_only=True)
class ManyGamesOptions(GameOptions):
    fitness: Annotated[
        Fitness | None,
        option(GAMES, "NAME", "What games are judged by.", "a run's own; net for trials; else score"),
    ] = None
    workers: Annotated[int | None, option(GAMES, "N", "Processes.", "all cores; 1 in a window")] = None
    scheduler: Annotated[str | None, option(GAMES, "ADDRESS", "Play on this Dask cluster.")] = None


@dataclass(kw_only=True)
class BenchOptions(ManyGamesOptions):
    games: Annotated[int, option(GAMES, "N", "How many games.", BENCH_GAMES)] = BENCH_GAMES
    versus: Annotated[
        list[str] | None, option(AGENT, "AGENT", "Compare with this agent. May be repeated.")
    ] = None
    versus_params: Annotated[
        list[str] | None, option(AGENT, "SOURCE", "Compare with these parameters. May be repeated.")
    ] = None
    sequential: Annotated[
        bool, option(GAMES, None, "End a comparison before --games, once it is sure which is better.")
    ] = False
    worth: Annotated[
        bool, option(GAMES, None, "Play again without each rule, for the points that it adds.")
    ] = False
    plot: Annotated[
        Path | None, option(OUTPUT, "FILE", "Draw the scores and deaths: .png, .svg or .pdf.")
    ] = None
    deaths: Annotated[Path | None, option(OUTPUT, "DIR", "Record each death, in a new folder.")] = None


@dataclass
class _RunFolder:
    run_dir: Annotated[Path, Parameter(help="A new folder, or a run to resume.")]


@dataclass(kw_only=True)
class EvolveOptions(ManyGamesOptions, _RunFolder):
    games: Annotated[
        int | None,
        option(
            GAMES, "N", "Games a candidate.", ", ".join(f"{name} {n}" for name, n in TUNING_GAMES.items())
        ),
    ] = None
    discover: Annotated[
        bool, option(TUNING, None, "Evolve the rules themselves, from nothing or from --agent's.")
    ] = False
    optimiser: Annotated[
        OptimiserName | None,
        option(TUNING, "NAME", "How to search.", "es; spsa on trials; pbil for gallagher"),
    ] = None
    generations: Annotated[
        int | None,
        option(
            TUNING,
            "N",
            "The run's total.",
            f"{GENERATIONS}; spsa {SPSA_GENERATIONS}; --discover {DISCOVERY_GENERATIONS}",
        ),
    ] = None
    budget: Annotated[
        int | None, option(TUNING, "GAMES", "Or its total of games, with those of pruning.")
    ] = None
    tune: Annotated[str | None, option(TUNING, "NAME,NAME", "Vary only these; or all, held ones too.")] = None
    population: Annotated[
        int | None,
        option(
            TUNING,
            "N",
            "Candidates a generation.",
            ", ".join(f"{name} {n}" for name, n in POPULATIONS.items())
            + f"; --discover {DISCOVERY_POPULATION}",
        ),
    ] = None
    learning_rate: Annotated[float | None, option(TUNING, "A", "For pbil.", PBIL_LEARNING_RATE)] = None
    anneal: Annotated[
        float | None, option(TUNING, "F", "For pbil: multiplies its rate and deviations each generation.")
    ] = None
    final_games: Annotated[
        int | None,
        option(
            OUTPUT,
            "N",
            "Fresh games for the report.",
            f"{FINAL_GAMES}; trials {FINAL_TRIALS}; --discover {DISCOVERY_FINAL_GAMES}",
        ),
    ] = None
    plots: Annotated[Literal["png", "svg", "pdf"], option(OUTPUT, "FORMAT", "Of the run's plots.", "png")] = (
        "png"
    )
    checkpoints: _Checkpoints = None


@dataclass
class _RunFolders:
    run_dirs: Annotated[list[Path], Parameter(help="Folders that evolve made.")]


@dataclass(kw_only=True)
class CompareOptions(ManyGamesOptions, _RunFolders):
    agent: Annotated[
        list[str] | None, option(AGENT, "AGENT", "A run's own Python agent. May be repeated.")
    ] = None  # type: ignore[assignment]
    games: Annotated[int, option(GAMES, "N", "Fresh games a run.", COMPARE_GAMES)] = COMPARE_GAMES
    table: Annotated[Path | None, option(OUTPUT, "FILE", "Write the table as CSV.")] = None
    plot: Annotated[Path | None, option(OUTPUT, "FILE", "Draw their curves: .png, .svg or .pdf.")] = None
    checkpoints: _Checkpoints = None


@dataclass
class _Source:
    source: Annotated[Path, Parameter(help="A recording, a video, an image or a folder of images.")]


@dataclass(kw_only=True)
class ReplayOptions(AgentOptions, _Source):
    edition: EditionName = None
    delay: Delay = None
    first: Annotated[
        str, option(GAMES, "WHEN", "Begin at this frame, or at a time such as 0:20.", 0, name="--from")
    ] = "0"
    last: Annotated[
        str | None, option(GAMES, "WHEN", "End with this frame, or at this time.", name="--to")
    ] = None
    show: Annotated[bool, option(OUTPUT, None, "Open the viewer, which can pause, step and jump.")] = False
    video: Annotated[Path | None, option(OUTPUT, "FILE", "Film what the bot sees: .mp4, .webm or .gif.")] = (
        None
    )
    explain: Annotated[int | None, option(OUTPUT, "FRAME", "Show how that frame's decision was taken.")] = (
        None
    )
    table: Annotated[Path | None, option(OUTPUT, "FILE", "Write states, actions and rewards as CSV.")] = None
    plot: Annotated[Path | None, option(OUTPUT, "FILE", "Draw the rules' votes: .png, .svg or .pdf.")] = None
    game_only: Annotated[bool, option(OUTPUT, None, "With --video: the game alone, without flicker.")] = False


@dataclass
class _Agent:
    agent: Annotated[
        str | None, Parameter(help="handa, lookahead, discovered, a rule file, an FCL file or a run.")
    ] = None


@dataclass(kw_only=True)
class RulesOptions(CommandOptions, _Agent):
    params: _Params = None
    edition: Annotated[str | None, option(AGENT, "NAME", "Its rules for this edition.", "atari")] = None
    measures: Annotated[
        str | None, option(OUTPUT, "[FILE.py]", "List the measures that rules may name, with your own.")
    ] = None
    at: Annotated[
        list[str] | None,
        option(OUTPUT, "NAME=VALUE ...", "Evaluate the rules at these inputs.", consume_multiple=True),
    ] = None
    surface: Annotated[
        str | None, option(OUTPUT, "X,Y", "With --plot: the outputs over these two inputs.")
    ] = None
    plot: Annotated[Path | None, option(OUTPUT, "FILE", "Draw the terms: .png, .svg or .pdf.")] = None
    fcl: Annotated[bool, option(OUTPUT, None, "Print in the Fuzzy Control Language.")] = False
    fll: Annotated[bool, option(OUTPUT, None, "Print in the format of fuzzylite.")] = False


@dataclass(kw_only=True)
class CalibrateOptions(CommandOptions):
    attach: Attach = None
    region: Region = None
    image: Annotated[Path | None, option(SOURCE, "FILE", "Look in a screenshot.")] = None
    edition: EditionName = None
    save: Annotated[Path | None, option(OUTPUT, "FILE", "Write a profile, for play --profile.")] = None
    picture: Annotated[Path | None, option(OUTPUT, "FILE", "Draw what was found: .png or .jpg.")] = None
    show: Annotated[bool, option(OUTPUT, None, "Show what was found in a window.")] = False


@dataclass(kw_only=True)
class DoctorOptions(CommandOptions):
    edition: EditionName = None
    rom: RomPath = None
    private: Private = False
