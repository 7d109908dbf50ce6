"""Parse the command line. A command's code is imported only once it is chosen, so that `--help` is quick."""

from collections.abc import Callable
from importlib import import_module
from importlib.metadata import version

from cyclopts import App, CycloptsError, Parameter

from mspacbot.display.output import Terminal
from mspacbot.errors import BadInput
from mspacbot.options.commands import COMMANDS, CommandOptions

app = App(
    name="mspacbot",
    help="Plays Ms. Pac-Man by watching the screen and pressing keys.",
    console=Terminal(),
    help_format="plaintext",
    version=lambda: f"mspacbot {version('mspacbot')}",
    default_parameter=Parameter(negative=()),
)
app.register_install_completion_command()
for order, (options_class, name) in enumerate(COMMANDS.items()):
    app.command(options_class, name=name, sort_key=order)


def parse(arguments: list[str]) -> tuple[Callable[[], object], CommandOptions | None]:
    """Return the chosen command, ready to call, and its options. `--help` and the like have no options."""
    arguments = list(arguments)
    # Cyclopts has no option whose value may be left out, so an empty value is put in.
    for flag in {"--attach", *["--measures"] * (arguments[:1] == ["rules"])} & {*arguments}:
        after = arguments.index(flag) + 1
        arguments[after:after] = [""] * all(word.startswith("-") for word in arguments[after : after + 1])
    try:
        chosen, bound, _ = app.parse_args(arguments, exit_on_error=False, print_error=False)
    except CycloptsError as error:
        raise BadInput(f"{' '.join(str(error).split())} See --help.") from error
    if not isinstance(chosen, type):
        return lambda: chosen(*bound.args, **bound.kwargs), None
    options = chosen(*bound.args, **bound.kwargs)
    return lambda: import_module(f"mspacbot.cli.{COMMANDS[chosen]}").run(options), options
