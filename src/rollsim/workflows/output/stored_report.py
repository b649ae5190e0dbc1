"""The file that holds a run's report as data."""

from rollsim.report.content import Report
from rollsim.report.stored import report_as_data, report_from_data
from rollsim.system.checksums import checksummed_json, reading, stored_json
from rollsim.version import FORMAT_VERSION
from rollsim.workflows.output.migrations import upgraded_report


def dump_report(report: Report) -> bytes:
    return checksummed_json({"format_version": FORMAT_VERSION, "report": report_as_data(report)})


def load_report(data: bytes, file: str = "the stored report") -> Report:
    """The report that any release stored. `file` names it in messages."""
    with reading(file):
        stored = stored_json(data, file)
        return report_from_data(
            stored["report"] if "checksum" in stored else upgraded_report(stored)
        )
