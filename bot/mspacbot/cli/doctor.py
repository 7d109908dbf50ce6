"""`mspacbot doctor`."""

import logging

from mspacbot.display.output import print_json, printable, say
from mspacbot.doctor import run_checks
from mspacbot.editions import find_edition
from mspacbot.errors import Fault
from mspacbot.options.commands import DoctorOptions


def run(options: DoctorOptions) -> None:
    # The emulators' progress messages would break up the table.
    logging.getLogger("mspacbot.emulators").setLevel(logging.WARNING)
    failed, edition = [], options.edition and find_edition(options.edition).name
    for finding in run_checks(options.rom, edition, options.private):
        if options.json:
            print_json(finding._asdict())
        else:
            say(f"{finding.status:8}{finding.check:11}{printable(finding.detail)}")
        if finding.status == "failed":
            failed.append(finding.check)
    if failed:
        raise Fault(f"These checks failed: {', '.join(failed)}. Each one's line says how to mend it.")
