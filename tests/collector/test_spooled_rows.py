import polars as pl
import pytest

from forensics.intake import Intake
from forensics.store.location import Store
from forensics.store.s3_failures import BucketUnreachable
from forensics.store.spool import Spool, Undelivered
from tests.store.rows import lines


def test_rows_that_wait_for_the_bucket_are_counted_across_restarts(monkeypatch):
    def unreachable(_):
        raise BucketUnreachable("the bucket is down")

    monkeypatch.setattr(Spool, "_greet", unreachable)
    monkeypatch.setattr("forensics.store.spool.RETRY_SECONDS", 0.01)
    for before in (0, 3):
        with pytest.raises(Undelivered), Intake(Store.at("s3://bucket/prefix")) as intake:
            assert intake.spooled_rows == before
            intake.add("logs", pl.DataFrame(lines(range(3))))
            intake.flush()
            assert intake.spooled_rows == before + 3
