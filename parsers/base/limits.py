"""How much one input may ask of the machine. Each limit is far above real use."""

MIB = 1024 * 1024

LINE_CHARACTERS = 16 * MIB
DOCUMENT_CHARACTERS = 256 * MIB
NESTING = 100
YAML_ALIASED_NODES = 1_000_000


class Refusal(Exception):
    """The input can't be read. The message gives the cause and the way out; the caller adds the file's name."""


def too_deep() -> Refusal:
    return Refusal(f"a document nests over {NESTING} levels deep")
