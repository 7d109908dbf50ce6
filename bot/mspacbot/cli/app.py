"""The commands. Each imports its code only once it is chosen, so that `--help` is quick."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated

from cyclopts import App, CycloptsError, Parameter

from mspacbot.cli import options
from mspacbot.cli.output import Terminal
from mspacbot.errors import BadInput

_FLAT = Parameter(name="*")

app = App(
    name="mspacbot",
    help="Plays Ms. Pac-Man by watching the screen and pressing keys.",
    console=Terminal(),
    help_format="plaintext",
    version=lambda: f"mspacbot {version('mspacbot')}",
    default_parameter=Parameter(negative=()),
)
app.register_install_completion_command()


@app.command(sort_key=0)
def play(given: Annotated[options.PlayOptions, _FLAT] = options.PlayOptions()) -> None:
    """Play, and start a new game after each game over."""
    from mspacbot.cli.play import run

    run(given)


@app.command(sort_key=1)
def replay(given: Annotated[options.ReplayOptions, _FLAT]) -> None:
    """Run vision and an agent over a recording, a video or images."""
    from mspacbot.cli.replay import run

    run(given)


@app.command(sort_key=2)
def bench(given: Annotated[options.BenchOptions, _FLAT] = options.BenchOptions()) -> None:
    """Play many games, and give statistics."""
    from mspacbot.cli.bench import run

    run(given)


@app.command(sort_key=3)
def evolve(given: Annotated[options.EvolveOptions, _FLAT]) -> None:
    """Tune an agent by playing games, or resume a run."""
    from mspacbot.cli.evolve import run

    run(given)


@app.command(sort_key=4)
def compare(given: Annotated[options.CompareOptions, _FLAT]) -> None:
    """Play several runs' results on the same fresh seeds."""
    from mspacbot.cli.compare import run

    run(given)


@app.command(sort_key=5)
def rules(given: Annotated[options.RulesOptions, _FLAT] = options.RulesOptions()) -> None:
    """Print an agent's rule base as a rule file, or list the measures."""
    from mspacbot.cli.rules import run

    run(given)


@app.command(sort_key=6)
def calibrate(given: Annotated[options.CalibrateOptions, _FLAT] = options.CalibrateOptions()) -> None:
    """Find the game on the screen or in an image."""
    from mspacbot.cli.calibrate import run

    run(given)


@app.command(sort_key=7)
def doctor(given: Annotated[options.DoctorOptions, _FLAT] = options.DoctorOptions()) -> None:
    """Check this computer, and say how to mend what is missing."""
    from mspacbot.cli.doctor import run

    run(given)


def parse(arguments: list[str]) -> tuple[Callable[[], object], options.CommandOptions | None]:
    """The chosen command, ready to call, and its options. `--help` and the like have none."""
    arguments = list(arguments)
    # Cyclopts has no option whose value may be left out.
    for flag in {"--attach", *["--measures"] * (arguments[:1] == ["rules"])} & {*arguments}:
        after = arguments.index(flag) + 1
        arguments[after:after] = [""] * all(word.startswith("-") for word in arguments[after : after + 1])
    try:
        command, bound, _ = app.parse_args(arguments, exit_on_error=False, print_error=False)
    except CycloptsError as error:
        raise BadInput(f"{' '.join(str(error).split())} See --help.") from error
    bound.apply_defaults()
    return lambda: command(*bound.args, **bound.kwargs), bound.arguments.get("given")
