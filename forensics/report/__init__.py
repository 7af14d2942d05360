"""The zip that `report` writes, and the stand-ins of --anonymize."""
