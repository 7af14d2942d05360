"""Says in one line why a bucket did not answer: the server's own reason, then the way out."""

import os
import re
from typing import Literal

from pyarrow import fs

from forensics.errors import ForensicsError

_AWS_ERROR = re.compile(
    r"AWS Error (?P<kind>\w+)(?: \((?P<status>HTTP status \d+)\))? during \w+ operation: ?"
    r"(?:Unable to parse ExceptionName: (?P<code>\S+) Message: ?)?(?P<message>.*)"
)
NO_SUCH_BUCKET = "NoSuchBucket"
_NO_BODY = "No response body."
_REGION = re.compile(r"(?:is located in|expecting) '([\w-]+)'")
_NAME = re.compile(r"""arn:\S+|"[^"]*/[^"]*"|'[^']*/[^']*'""")  # a key, unlike other names, may hold spaces
_LONGEST_REASON = 400


class BucketUnreachable(ForensicsError):
    """The bucket is down or cut off, as opposed to refusing us: trying again later can help."""


_IN_ANOTHER_REGION = "the bucket is in another region; set AWS_REGION"
_KEY_REFUSED = "access denied; check the bucket's encryption key and its policy"
_DENIED = "access denied; check your AWS credentials and the bucket's policy"
_PROXY_PASSWORD = "the proxy wants a password; check HTTPS_PROXY and HTTP_PROXY"
_NO_CHECKSUMS = "check AWS_REQUEST_CHECKSUM_CALCULATION, or unset it"

# Each is a pattern, the part of the failure that it is sought in, and what follows. The first to match decides.
# A message also holds names of roles, buckets and hosts, so its patterns are phrases that no name can be.
_WAYS_OUT: list[tuple[str, Literal["code", "message", "network"], type[ForensicsError], str]] = [
    (
        NO_SUCH_BUCKET,
        "code",
        ForensicsError,
        "the bucket does not exist; create it, or check its name and AWS_ENDPOINT_URL",
    ),
    ("TimeTooSkewed|RequestExpired", "code", BucketUnreachable, "this machine's clock is off; set it right"),
    ("Redirect|status 301|LocationConstraint|InvalidRegion", "code", ForensicsError, _IN_ANOTHER_REGION),
    (r"configured region|\bregion .*is wrong", "message", ForensicsError, _IN_ANOTHER_REGION),
    (
        "ExpiredToken|TokenRefreshRequired",
        "code",
        ForensicsError,
        "access denied, as the session has expired; sign in again",
    ),
    ("InvalidToken", "code", ForensicsError, "access denied; check AWS_SESSION_TOKEN"),
    (
        "InvalidAccessKey",
        "code",
        ForensicsError,
        "access denied, as the key is unknown or disabled; check AWS_ACCESS_KEY_ID",
    ),
    ("SignatureDoesNotMatch", "code", ForensicsError, "access denied; check AWS_SECRET_ACCESS_KEY"),
    (
        "AllAccessDisabled|AccountProblem|NotSignedUp",
        "code",
        ForensicsError,
        "access denied; ask the bucket's provider why",
    ),
    ("KMS", "code", ForensicsError, _KEY_REFUSED),
    (" kms:| KMS ", "message", ForensicsError, _KEY_REFUSED),
    ("AccessDenied", "code", ForensicsError, _DENIED),
    ("Quota|StorageFull|status 507", "code", BucketUnreachable, "make room in the bucket, or run `forensics prune`"),
    ("status 407", "code", BucketUnreachable, _PROXY_PASSWORD),
    ("response 407|code 407", "network", BucketUnreachable, _PROXY_PASSWORD),
    (
        r"curlCode: (?:5|97),|\bCONNECT\b|(?:over|via) proxy ",
        "network",
        BucketUnreachable,
        "check HTTPS_PROXY, HTTP_PROXY and NO_PROXY",
    ),
    (
        "curlCode: (?:60|77),|(?:SSL|peer) certificate",
        "network",
        BucketUnreachable,
        "if the server has a private CA, set AWS_CA_BUNDLE",
    ),
    ("Checksum", "code", ForensicsError, _NO_CHECKSUMS),
    (r"(?:^| )[Cc]hecksums? |x-amz-[\w-]*checksum|aws-chunked", "message", ForensicsError, _NO_CHECKSUMS),
    ("status 40[13]", "code", ForensicsError, _DENIED),
    ("status 400", "code", ForensicsError, "check AWS_REGION, AWS_ENDPOINT_URL and your AWS credentials"),
    (
        "SlowDown|Throttl|Unavailable|Internal|status (?:429|5)",
        "code",
        BucketUnreachable,
        "the server is busy; try again",
    ),
    ("", "code", BucketUnreachable, "check the network, AWS_ENDPOINT_URL and any proxy"),
]


def explain(error: OSError, start: str, filesystem: fs.FileSystem, root: str) -> ForensicsError:
    said = str(error)
    if _NO_BODY in said:  # the answer to a HEAD never has one
        said = _refusal_of_listing(filesystem, root) or said
    code, message = _code_and_message(said)
    words = _NAME.sub("", message)
    parts = {"code": code, "message": words, "network": "" if code else words}
    kind, way_out = next((kind, way) for pattern, part, kind, way in _WAYS_OUT if re.search(pattern, parts[part]))
    if way_out == _IN_ANOTHER_REGION and (region := region_in(said) or region_named_by(filesystem, root)):
        way_out += f"={region}"
    return kind(f"{start}: {way_out} ({reason_in(said)})")


def reason_in(said: str) -> str:
    """The server's code and message, or the network's, without Arrow's wrapping and without our keys."""
    return ": ".join(filter(None, _code_and_message(said)))[:_LONGEST_REASON]


def _code_and_message(said: str) -> tuple[str, str]:
    """The code includes the HTTP status. There is none if no server answered."""
    for variable in ("AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"):
        if len(secret := os.environ.get(variable, "")) >= 8:
            said = said.replace(secret, f"${variable}")
    said = " ".join("".join(one if one.isprintable() else " " for one in said).split())
    if not (found := _AWS_ERROR.search(said)):
        return (said, "") if said == NO_SUCH_BUCKET else ("", said)
    known = found["kind"].title().replace("_", "") if found["kind"] not in ("UNKNOWN", "NETWORK_CONNECTION") else ""
    code = ", ".join(filter(None, [found["code"] or known, found["status"]]))
    return code, found["message"].replace(_NO_BODY, "").strip()


def region_in(said: str) -> str | None:
    return found[1] if (found := _REGION.search(said)) else None


def region_named_by(filesystem: fs.FileSystem, root: str) -> str | None:
    """The bucket's region, if it is not the file system's. Arrow passes that header on only for this request."""
    try:
        filesystem.get_file_info(root.partition("/")[0])
    except OSError as error:
        return region_in(str(error))
    return None


def _refusal_of_listing(filesystem: fs.FileSystem, root: str) -> str | None:
    try:
        filesystem.get_file_info(fs.FileSelector(root, allow_not_found=True))
    except OSError as error:
        return None if "NETWORK_CONNECTION" in str(error) else str(error)
    return None
