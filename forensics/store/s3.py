"""Connects to a bucket, and says in one line why it did not answer."""

import os
import re

from pyarrow import fs

from forensics.errors import ForensicsError

DUCKDB_PROTOCOL = "bucket"  # not "s3", which DuckDB would hand to an extension that it has to download

_CONNECT_SECONDS = 2
_STALL_SECONDS = 5
_DENIED = re.compile(
    r"ACCESS_DENIED|INVALID_ACCESS_KEY|SIGNATURE_DOES_NOT_MATCH|ExpiredToken|InvalidToken|status 40[013]"
)
_NO_BUCKET = re.compile(r"NO_SUCH_BUCKET|NoSuchBucket")
_WRONG_REGION = re.compile(r"PermanentRedirect|status 301|configured region")


class BucketUnreachable(ForensicsError):
    """The bucket is down or cut off, as opposed to refusing us: trying again later can help."""


def connect(address: str) -> tuple[fs.FileSystem, str]:
    """The file system and the root path of s3://bucket/prefix. Credentials are found as the AWS SDK finds them."""
    root = "/".join(part for part in address.removeprefix("s3://").split("/") if part)
    bucket = root.partition("/")[0]
    if not re.fullmatch(r"[\w.-]+", bucket) or "?" in root:
        # The address is not repeated, as it may hold a key.
        raise ForensicsError("write the store as s3://bucket/prefix; keys and the endpoint go in AWS_* variables")
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL") or None
    region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    try:
        filesystem = fs.S3FileSystem(
            endpoint_override=endpoint,
            region=region or ("us-east-1" if endpoint else fs.resolve_s3_region(bucket)),
            connect_timeout=_CONNECT_SECONDS,
            request_timeout=_STALL_SECONDS,
            retry_strategy=fs.AwsStandardS3RetryStrategy(max_attempts=2),
            tls_ca_file_path=os.environ.get("AWS_CA_BUNDLE"),
            allow_delayed_open=True,  # a small file is then one PUT
            background_writes=False,
        )
    except OSError as error:
        raise ForensicsError(
            f"cannot find the region of the bucket {bucket}; check its name, or set AWS_REGION"
        ) from error
    return filesystem, root


def require_bucket(filesystem: fs.FileSystem, root: str) -> None:
    """A listing does not tell a missing bucket from an empty prefix."""
    if filesystem.get_file_info(root.partition("/")[0]).type == fs.FileType.NotFound:
        raise OSError("NoSuchBucket")


def explain(error: OSError, action: str, address: str) -> ForensicsError:
    said = " ".join(str(error).split())
    start = f"cannot {action} the store {address}"
    if _NO_BUCKET.search(said):
        return ForensicsError(f"{start}: the bucket does not exist; create it, or check its name and AWS_ENDPOINT_URL")
    if _WRONG_REGION.search(said):
        return ForensicsError(f"{start}: the bucket is in another region; set AWS_REGION")
    if _DENIED.search(said):
        return ForensicsError(f"{start}: access denied; check your AWS credentials and the bucket's policy")
    reason = said.rpartition("operation: ")[2][:200]
    return BucketUnreachable(f"{start}: {reason}; check the network and AWS_ENDPOINT_URL")
