"""Everything that a person could read out of a zip or a store."""

import io
import zipfile

import polars as pl


def text_of(name, content):
    if name.endswith(".parquet"):
        return pl.read_parquet(io.BytesIO(content)).write_ndjson()
    return content.decode()


def members(zip_file):
    with zipfile.ZipFile(zip_file) as archive:
        return {name: text_of(name, archive.read(name)) for name in archive.namelist()}


def everything_in(zip_file):
    return "\n".join(f"{name}\n{text}" for name, text in members(zip_file).items())
