"""Connects to a bucket."""

import os
import re
from typing import Any
from urllib.parse import unquote, urlsplit

from pyarrow import fs

from forensics.errors import ForensicsError
from forensics.proxies import proxy_for
from forensics.store.s3_failures import NO_SUCH_BUCKET, reason_in, region_named_by

DUCKDB_PROTOCOL = "bucket"  # not "s3", which DuckDB would hand to an extension that it has to download

_CONNECT_SECONDS = 2
_STALL_SECONDS = 5
_FIRST_REGION = "us-east-1"
_PROXY_PORTS = {"http": 80, "https": 443}


def connect(address: str) -> tuple[fs.FileSystem, str]:
    """The file system and the root path of s3://bucket/prefix. Credentials are found as the AWS SDK finds them."""
    root = "/".join(part for part in address.removeprefix("s3://").split("/") if part)
    bucket = root.partition("/")[0]
    if not re.fullmatch(r"[\w.-]+", bucket) or "?" in root:
        # The address is not repeated, as it may hold a key.
        raise ForensicsError("write the store as s3://bucket/prefix; keys and the endpoint go in AWS_* variables")
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL") or None
    region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    if endpoint and ".amazonaws.com" not in endpoint:
        # The SDK's default is a checksum in a chunked trailer, which other servers refuse, or store as content.
        os.environ.setdefault("AWS_REQUEST_CHECKSUM_CALCULATION", "when_required")
        os.environ.setdefault("AWS_RESPONSE_CHECKSUM_VALIDATION", "when_required")
    return _filesystem(bucket, endpoint, region or (_FIRST_REGION if endpoint else _region_of(bucket))), root


def require_bucket(filesystem: fs.FileSystem, root: str) -> None:
    """A listing does not tell a missing bucket from an empty prefix."""
    if filesystem.get_file_info(root.partition("/")[0]).type == fs.FileType.NotFound:
        raise OSError(NO_SUCH_BUCKET)


def _filesystem(bucket: str, endpoint: str | None, region: str) -> fs.FileSystem:
    return fs.S3FileSystem(
        endpoint_override=endpoint,
        region=region,
        proxy_options=_proxy_options(endpoint or _aws_host(bucket, region)),
        connect_timeout=_CONNECT_SECONDS,
        request_timeout=_STALL_SECONDS,
        retry_strategy=fs.AwsStandardS3RetryStrategy(max_attempts=2),
        tls_ca_file_path=os.environ.get("AWS_CA_BUNDLE"),
        allow_delayed_open=True,  # a small file is then one PUT
        background_writes=False,
    )


def _region_of(bucket: str) -> str:
    if _proxy_options(_aws_host(bucket, _FIRST_REGION)):  # Arrow's own way of asking goes past any proxy
        return region_named_by(_filesystem(bucket, None, _FIRST_REGION), bucket) or _FIRST_REGION
    try:
        return str(fs.resolve_s3_region(bucket))
    except OSError as error:
        raise ForensicsError(
            f"cannot find the region of the bucket {bucket}; check its name, or set AWS_REGION "
            f"({reason_in(str(error))})"
        ) from error


def _aws_host(bucket: str, region: str) -> str:
    return f"{bucket}.s3.{region}.amazonaws.com{'.cn' * region.startswith('cn-')}"


def _proxy_options(endpoint: str) -> dict[str, Any] | None:
    """The SDK reads no proxy variable itself."""
    url = endpoint if "://" in endpoint else f"https://{endpoint}"
    try:
        urlsplit(url).port  # noqa: B018 (raises for a bad one)
    except ValueError:
        raise ForensicsError("AWS_ENDPOINT_URL is not an address; write it as https://HOST:PORT") from None
    try:
        proxy = urlsplit(proxy_for(url) or "")
    except ValueError as error:
        raise ForensicsError(str(error)) from None
    if not proxy.hostname:
        return None
    if proxy.scheme not in _PROXY_PORTS:
        raise ForensicsError(
            f"a bucket cannot be reached through a {proxy.scheme} proxy; use an HTTP proxy, "
            f"or add {urlsplit(url).hostname} to NO_PROXY"
        )
    return {
        "scheme": proxy.scheme,
        "host": f"[{proxy.hostname}]" if ":" in proxy.hostname else proxy.hostname,
        "port": proxy.port or _PROXY_PORTS[proxy.scheme],
        "username": unquote(proxy.username or ""),
        "password": unquote(proxy.password or ""),
    }
