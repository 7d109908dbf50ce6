"""Read a run's files, and write them so that no result is ever lost."""

import logging
import shlex
from pathlib import Path

import msgspec

from mspacbot.agents.kinds import AgentKind
from mspacbot.agents.parameter_files import PARAMS_VERSION
from mspacbot.agents.parameters import Params
from mspacbot.errors import BadInput
from mspacbot.evolution import folder as files
from mspacbot.evolution.folder import RunSettings, read_settings
from mspacbot.evolution.journal import Entry, Journal
from mspacbot.evolution.migration import rebuild_history
from mspacbot.evolution.state import Generation, State, state_after
from mspacbot.files.jsonfile import as_json, write_json
from mspacbot.files.writing import keep_copy

log = logging.getLogger(__name__)


class StoredRun:
    """A run as its folder holds it. Only `open_for_writing` and `save` change the folder."""

    def __init__(self, folder: Path, agent: AgentKind) -> None:
        self.folder, self.agent, self.settings = folder, agent, read_settings(folder)
        self.start = agent.space.nearest(self.settings.params)
        self.games = Journal(folder / files.GAMES, Entry)
        self._generations = Journal(folder / files.GENERATIONS, Generation)
        if (folder / files.STATE).exists():
            self.state = self._read_state()
        else:
            lines = self._generations.lines
            lines += [] if lines else rebuild_history(folder, self.settings, self.games.lines)
            self.state = state_after(lines[-1] if lines else Generation(), self.settings, agent)

    def _read_state(self) -> State:
        path = self.folder / files.STATE
        try:
            return msgspec.json.decode(path.read_bytes().removeprefix(b"\xef\xbb\xbf"), type=State)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise BadInput(
                f"{path} is damaged ({error}). Delete it, and the run goes on from its result."
            ) from error

    @property
    def best(self) -> Params:
        return self.state.last.best

    @property
    def generation(self) -> int:
        """How many have been finished."""
        return self.state.last.generation

    @property
    def games_played(self) -> int:
        return self.state.last.games

    @property
    def history(self) -> list[Generation]:
        """The finished generations. One that a crash left half saved has two lines, and the later holds."""
        by_number = {each.generation: each for each in self._generations.lines}
        return [each for number, each in sorted(by_number.items()) if number <= self.generation]

    def open_for_writing(self, now: RunSettings) -> None:
        """Bring the folder to the present format, and to the versions of code in `now`."""
        stored, folder = self.settings, self.folder
        whole = len(self.games.lines) >= max(self.games_played, self.generation)
        if not (whole and self._generations.lines) or stored.version < files.VERSION:
            for table in (folder / files.GAMES_TABLE, folder / files.CANDIDATES_TABLE):
                if table.exists():  # it may hold what the journals lack, and will be written anew from them
                    keep_copy(table)
        if not whole:
            log.warning("%s lacks games. The run goes on from its result all the same.", folder / files.GAMES)
        self.games.repair()
        self._generations.repair()
        self.settings = msgspec.structs.replace(
            stored, version=files.VERSION, versions=now.versions, agent_code=now.agent_code
        )
        afresh = state_after(self.state.last, self.settings, self.agent)
        if self.settings != stored or afresh.space != self.state.space:
            self.state = afresh
            was = [f"{name} {old}" for name, old in stored.versions.items() if now.versions.get(name) != old]
            log.info(
                "This run was last played under %s. It goes on from its result; no old game is used again.",
                ", ".join(was) or "other code",
            )
        self._save_state()
        if self.settings != stored:
            write_json(folder / files.SETTINGS, self.settings)

    def save(self, generation: Generation) -> None:
        """Store a finished generation, and the optimiser's state after it."""
        if self._generations.lines[-1:] != [generation]:
            self._generations.add(generation)
        self._generations.sync()
        self.state.last = msgspec.structs.replace(generation, candidates=[])
        self._save_state()

    def _save_state(self) -> None:
        write_json(self.folder / files.STATE, self.state)
        path, result = self.folder / files.BEST, self._result(self.state.last)
        if path.exists():
            if (found := path.read_bytes()) == as_json(result):
                return
            earlier = [Generation(best=self.start), *self._generations.lines[-2:]]
            if not any(found == as_json(self._result(each)) for each in earlier):
                copy = keep_copy(path)
                log.warning(
                    "%s is not the run's own result, and is kept as %s. To evolve from that, "
                    "begin a new run with --params %s",
                    path,
                    copy,
                    shlex.quote(str(copy)),
                )
        write_json(path, result)

    def _result(self, generation: Generation) -> dict[str, object]:
        """As a parameter file."""
        return {
            "version": PARAMS_VERSION,
            "agent": self.settings.agent,
            "generation": generation.generation,
            "fitness": generation.fitness,
            "params": generation.best,
        }
