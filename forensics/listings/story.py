"""Cleans a story for showing."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from forensics.redaction.blocks import Stream
from forensics.story import StoryLine


def cleaned(story: Iterable[StoryLine], clean: Callable[[str], str]) -> list[StoryLine]:
    """Passes every text through `clean`, and follows each source for secrets that span lines, such as a key."""
    remembered = functools.lru_cache(8192)(clean)  # all but the text repeat a few values
    streams: dict[tuple[str, str | None], Stream] = defaultdict(Stream)

    def clean_line(line: StoryLine) -> StoryLine:
        text = streams[line.source, line.pod_uid].rewrite(line.text)
        return replace(
            line,
            text=remembered(text),
            brief=remembered(line.brief if text == line.text else text),
            source=remembered(line.source),
            scale_set=line.scale_set and remembered(line.scale_set),
            pod=line.pod and remembered(line.pod),
            pod_uid=line.pod_uid and remembered(line.pod_uid),
        )

    return list(map(clean_line, story))
