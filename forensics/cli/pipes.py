"""What happens when the reader of our output, such as `head`, has seen enough."""

import io
from typing import Any, TextIO


class _Pipe(io.FileIO):
    ends_command = False

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            if self.ends_command:
                self.ends_command = False
                raise SystemExit(0) from None
            return memoryview(data).nbytes


def outliving_its_reader(stream: TextIO, *, ends_command: bool = False) -> TextIO:
    """Once the pipe is closed, the command either ends well or goes on to its own exit code, with nobody to read."""
    if not isinstance(stream, io.TextIOWrapper) or stream.isatty():
        return stream
    pipe = _Pipe(stream.fileno(), "w", closefd=False)
    pipe.ends_command = ends_command
    is_prompt = stream.line_buffering or stream.write_through
    return io.TextIOWrapper(io.BufferedWriter(pipe), stream.encoding, stream.errors, line_buffering=is_prompt)
