"""`forensics report`."""

import io
import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from forensics.cli.options import DataOptions, KubeOptions, LiveOption, SubjectOptions
from forensics.errors import ForensicsError
from forensics.render.terminal import print_lines, warn


def report(
    subject: SubjectOptions,
    data: DataOptions,
    kube: KubeOptions,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.zip", help="Default: forensics-report[-RUN].zip")
    ] = None,
    anonymize: Annotated[
        bool, typer.Option("--anonymize", help="Replace names with stand-ins. Their key goes beside the zip.")
    ] = False,
    whole_controller_log: Annotated[
        bool, typer.Option("--whole-controller-log", help="Keep the controller's lines about other scale sets too.")
    ] = False,
    live: LiveOption = False,
) -> None:
    """Write a zip to attach to an issue: the verdict, ARC's bug form filled in, the logs and the objects.

    Secrets are removed, and `forensics explain --from FILE.zip` gives the same findings on any machine.

    Example: forensics report 17000000042 --anonymize -o incident.zip
    """
    from forensics.cli.session import investigation
    from forensics.report.bundle import ReportOptions, build_bundle
    from forensics.report.gathering import gather
    from forensics.report.scratch import scratch_space

    if output and (output.is_dir() or not output.parent.is_dir()):
        raise ForensicsError(f"cannot write {output}; give -o a file's name in a folder that exists")
    with scratch_space() as scratch:
        with investigation(data, subject, kube, live) as case:
            gathered = gather(case, scratch, anonymize=anonymize, whole_controller_log=whole_controller_log)
        asked = gathered.question.run_id or gathered.question.job_id
        path = output or Path(f"forensics-report-{asked}.zip" if asked else "forensics-report.zip")
        # The name that the user gave the zip may itself be one to hide.
        file_name = "FILE.zip" if anonymize else path.name
        bundle = build_bundle(gathered, ReportOptions(file_name, data.redact or ()), scratch)
        with bundle.path.open("rb") as content:
            _write(path, content)
    lines = [bundle.explanation.summary, f"Wrote {path} ({_size(bundle.size)}). Read it before you post it."]
    if bundle.key is not None:
        key_path = path.with_name(f"{path.name.removesuffix('.zip')}.key.json")
        _write(key_path, io.BytesIO(f"{json.dumps(bundle.key, indent=2)}\n".encode()))
        lines.append(f"Wrote {key_path}, the key to the stand-ins. Keep it to yourself.")
    if bundle.remaining:
        lines += bundle.remaining.lines()
    for warning in bundle.warnings:
        warn(warning)
    print_lines(lines)


def _size(count: int) -> str:
    return f"{count / 1e6:.1f} MB" if count >= 1e6 else f"{count / 1e3:.0f} kB"


def _write(path: Path, content: BinaryIO) -> None:
    """Whole or not at all, and readable by its owner alone."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".forensics-") as folder:
            unfinished = Path(folder, path.name)
            with os.fdopen(os.open(unfinished, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
                shutil.copyfileobj(content, file)
            unfinished.replace(path)
    except OSError as error:
        raise ForensicsError(f"cannot write {path}: {error.strerror}; choose another place with -o") from None
