from tests.importer.recording import load

__all__ = ["load"]
