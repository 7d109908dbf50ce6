"""Read a run's files, and write them so that no result is ever lost."""

import logging
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from mspacbot.agents import AGENTS
from mspacbot.agents.kinds import AgentKind
from mspacbot.agents.parameters import Params
from mspacbot.agents.run_result import BEST, BEST_RULES, PARAMS_VERSION, STATE
from mspacbot.errors import BadInput
from mspacbot.evaluation.players import Player
from mspacbot.evolution import folder as files
from mspacbot.evolution.folder import RunSettings, read_settings
from mspacbot.evolution.journal import Entry, Journal
from mspacbot.evolution.migration import rebuild_history
from mspacbot.evolution.state import Generation, State, state_after
from mspacbot.files.jsonfile import as_json, write_json
from mspacbot.files.writing import keep_copy, replacing
from mspacbot.fuzzy.parser import parse_rules
from mspacbot.fuzzy.rules import RuleBase

log = logging.getLogger(__name__)


def _after_version(content: bytes) -> list[bytes]:
    """Return a file's lines without that of a rule file's version, which an upgrade may have changed."""
    return content.splitlines()[content.startswith(b"VERSION") :]


class StoredRun:
    """A run as its folder holds it. Only `open_for_writing` and `save` change the folder."""

    def __init__(self, folder: Path, agent: AgentKind) -> None:
        self.folder, self.settings = folder, read_settings(folder)
        self.agent = agent = agent.in_edition(self.settings.connection.edition)
        self.start = {} if self.settings.discover else agent.space.nearest(self.settings.params)
        self.games = Journal(folder / files.GAMES, Entry)
        self._generations = Journal(folder / files.GENERATIONS, Generation)
        if (folder / STATE).exists():
            self.state = self._read_state()
        else:
            lines = self._generations.lines
            lines += [] if lines else rebuild_history(folder, self.settings, self.games.lines)
            self.state = state_after(lines[-1] if lines else Generation(), self.settings, agent)

    def _read_state(self) -> State:
        path = self.folder / STATE
        try:
            return msgspec.json.decode(path.read_bytes().removeprefix(b"\xef\xbb\xbf"), type=State)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise BadInput(f"{path} is damaged ({error}). Delete it to go on from the result.") from error

    @property
    def result_file(self) -> Path:
        """Where a result that is a rule base is kept, in the language in which the start was written."""
        return (self.folder / BEST_RULES).with_suffix((self.agent.rules or RuleBase).suffix)

    @property
    def best(self) -> Params:
        return self.state.last.best

    def player_of(self, rules: RuleBase) -> Player:
        return Player(AgentKind.of_rules(rules, BEST_RULES, measures=self.agent.measures), {})

    def player(self, generation: Generation) -> Player:
        """Return the result after that generation. Before the first of --discover, that is Handa's agent."""
        if generation.rules:
            return self.player_of(parse_rules(generation.rules))
        if self.settings.discover:
            return Player(AGENTS["handa"], {})
        return Player(self.agent, self.agent.space.nearest(generation.best or self.start))

    @property
    def generation(self) -> int:
        """The number of finished generations."""
        return self.state.last.generation

    @property
    def games_played(self) -> int:
        return self.state.last.games

    @property
    def history(self) -> list[Generation]:
        """The finished generations. If a crash made the run save one twice, the later line counts."""
        by_number = {each.generation: each for each in self._generations.lines}
        return [each for number, each in sorted(by_number.items()) if number <= self.generation]

    def open_for_writing(self, now: RunSettings) -> None:
        """Bring the folder to the present format, and to the versions of code in `now`."""
        stored, folder = self.settings, self.folder
        whole = stored.in_simulator or len(self.games.lines) >= max(self.games_played, self.generation)
        if not (whole and self._generations.lines) or stored.version < files.VERSION:
            for table in (folder / files.GAMES_TABLE, folder / files.CANDIDATES_TABLE):
                # It will be written anew from the journals, and may hold what they lack.
                if table.exists():
                    keep_copy(table)
        if not whole:
            log.warning("%s lacks games. The run goes on from its result all the same.", folder / files.GAMES)
        if not stored.in_simulator:
            self.games.repair()
        self._generations.repair()
        settings = replace(stored, version=files.VERSION, versions=now.versions, agent_code=now.agent_code)
        afresh, is_other_code = state_after(self.state.last, settings, self.agent), settings != stored
        # What does not change the games may have changed: the ROM's path, the window, a private display.
        self.settings = replace(settings, connection=now.connection, report_connection=now.report_connection)
        if is_other_code or afresh.space != self.state.space:
            self.state = afresh
            was = [f"{name} {old}" for name, old in stored.versions.items() if now.versions.get(name) != old]
            log.info(
                "This run was last played under %s. It goes on from its result; no old game is used again.",
                ", ".join(was) or "other code",
            )
        self._save_state(self.state.last, self.state.pruned)
        if self.settings != stored:
            write_json(folder / files.SETTINGS, self.settings)

    def open_journal(self, name: str) -> Journal[Entry]:
        journal = Journal(self.folder / name, Entry)
        journal.repair()
        return journal

    def save(self, generation: Generation) -> None:
        """Store a finished generation, and the optimiser's state after it."""
        if self._generations.lines[-1:] != [generation]:
            self._generations.add(generation)
        self._generations.sync()
        self._save_state(replace(generation, candidates=[]), pruned=False)

    def save_pruned(self, rules: RuleBase) -> None:
        self._save_state(replace(self.state.last, rules=str(rules)), pruned=True)

    def _save_state(self, last: Generation, pruned: bool) -> None:
        earlier = [self.state.last, *self._generations.lines[-2:], Generation(best=self.start)]
        self.state.last, self.state.pruned = last, pruned
        write_json(self.folder / STATE, self.state)
        self._replace_result(self.result_file, self._rule_file, earlier)
        self._replace_result(self.folder / BEST, self._parameter_file, earlier)

    def _replace_result(
        self, path: Path, content: Callable[[Generation], bytes], earlier: list[Generation]
    ) -> None:
        """Write a result. If the user has edited the old file, first keep it under another name."""
        result = content(self.state.last)
        found = path.read_bytes() if path.exists() else b""
        if not result or found == result:
            return
        if found and all(_after_version(found) != _after_version(content(each)) for each in earlier):
            log.warning("%s is not the run's own result, and is kept as %s.", path, keep_copy(path))
        with replacing(path) as file:
            file.write(result)

    def _rule_file(self, generation: Generation) -> bytes:
        if self.settings.discover or not self.agent.rules:
            return (generation.rules or "").encode()
        return str(self.player(generation).rules_in(self.settings.connection.edition)).encode()

    def _parameter_file(self, generation: Generation) -> bytes:
        by_file = self.settings.discover or self.settings.rules
        agent = self.result_file.name if by_file else self.settings.agent
        notes = {"generation": generation.generation, "fitness": generation.fitness}
        return as_json({"version": PARAMS_VERSION, "agent": agent, **notes, "params": generation.best})
