"""Opens cases and builds reports as the command does."""

import io
from contextlib import contextmanager
from types import SimpleNamespace

from forensics.cli.options import DataOptions, SubjectOptions
from forensics.cli.session import investigation
from forensics.report.bundle import ReportOptions, build_bundle
from forensics.report.gathering import gather
from forensics.report.scratch import BATCH_ROWS, scratch_space
from tests.conftest import SAMPLES
from tests.report.contents import members


@contextmanager
def opened(*paths, store=None, **subject):
    data = DataOptions(paths=list(map(str, paths)), store=store)
    with investigation(data, SubjectOptions(offline=True, **subject)) as case:
        yield case


def run_of(sample):
    return min((SAMPLES / sample / "github").iterdir()).stem


def built(case, *, anonymize=False, whole_controller_log=False, batch_rows=BATCH_ROWS, **options):
    """The bundle's fields, with the zip's `content` and its `files` as text."""
    with scratch_space(batch_rows) as scratch:
        gathered = gather(case, scratch, anonymize=anonymize, whole_controller_log=whole_controller_log)
        bundle = build_bundle(gathered, ReportOptions("a.zip", **options), scratch)
        content = bundle.path.read_bytes()
    return SimpleNamespace(**vars(bundle), content=content, files=members(io.BytesIO(content)))
