"""The Parquet store: its schema, its layout, and how files are written, listed and removed."""
