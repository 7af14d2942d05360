"""Says in one line why a bucket did not answer: the server's own reason, then the way out."""

import os
import re

from pyarrow import fs

from forensics.errors import ForensicsError

_AWS_ERROR = re.compile(
    r"AWS Error (?P<kind>\w+)(?: \((?P<status>HTTP status \d+)\))? during \w+ operation: ?"
    r"(?:Unable to parse ExceptionName: (?P<code>\S+) Message: ?)?(?P<message>.*)"
)
_NO_BODY = "No response body."
_REGION = re.compile(r"(?:is located in|expecting) '([\w-]+)'")
_LONGEST_REASON = 400


class BucketUnreachable(ForensicsError):
    """The bucket is down or cut off, as opposed to refusing us: trying again later can help."""


# The first to match the reason gives the way out.
_WAYS_OUT: list[tuple[str, type[ForensicsError], str]] = [
    ("NoSuchBucket", ForensicsError, "the bucket does not exist; create it, or check its name and AWS_ENDPOINT_URL"),
    ("TimeTooSkewed|RequestExpired", BucketUnreachable, "this machine's clock is off; set it right"),
    (
        "Redirect|status 301|LocationConstraint|InvalidRegion|configured region|region.* is wrong",
        ForensicsError,
        "the bucket is in another region; set AWS_REGION",
    ),
    ("ExpiredToken|TokenRefreshRequired", ForensicsError, "access denied, as the session has expired; sign in again"),
    ("InvalidToken", ForensicsError, "access denied; check AWS_SESSION_TOKEN"),
    ("InvalidAccessKey", ForensicsError, "access denied, as the key is unknown or disabled; check AWS_ACCESS_KEY_ID"),
    ("SignatureDoesNotMatch", ForensicsError, "access denied; check AWS_SECRET_ACCESS_KEY"),
    ("AllAccessDisabled|AccountProblem|NotSignedUp", ForensicsError, "access denied; ask the bucket's provider why"),
    (r"KMS\b|kms:", ForensicsError, "access denied; check the bucket's encryption key and its policy"),
    ("Quota|StorageFull|status 507", BucketUnreachable, "make room in the bucket, or run `forensics prune`"),
    ("(?:status|response) 407", BucketUnreachable, "the proxy wants a password; check HTTPS_PROXY and HTTP_PROXY"),
    ("CONNECT tunnel|[Pp]roxy", BucketUnreachable, "check HTTPS_PROXY, HTTP_PROXY and NO_PROXY"),
    ("certificate", BucketUnreachable, "if the server has a private CA, set AWS_CA_BUNDLE"),
    ("[Cc]hecksum|aws-chunked", ForensicsError, "check AWS_REQUEST_CHECKSUM_CALCULATION, or unset it"),
    ("AccessDenied|status 40[13]", ForensicsError, "access denied; check your AWS credentials and the bucket's policy"),
    ("status 400", ForensicsError, "check AWS_REGION, AWS_ENDPOINT_URL and your AWS credentials"),
    ("SlowDown|Throttl|Unavailable|Internal|status (?:429|5)", BucketUnreachable, "the server is busy; try again"),
    ("", BucketUnreachable, "check the network, AWS_ENDPOINT_URL and any proxy"),
]


def explain(error: OSError, start: str, filesystem: fs.FileSystem, root: str) -> ForensicsError:
    said = str(error)
    if _NO_BODY in said:  # the answer to a HEAD never has one
        said = _refusal_of_listing(filesystem, root) or said
    reason = reason_in(said)
    kind, way_out = next((kind, way_out) for pattern, kind, way_out in _WAYS_OUT if re.search(pattern, reason))
    if way_out.endswith("set AWS_REGION") and (region := region_in(said) or region_named_by(filesystem, root)):
        way_out += f"={region}"
    return kind(f"{start}: {way_out} ({reason})")


def reason_in(said: str) -> str:
    """The server's code and message, or the network's, without Arrow's wrapping and without our keys."""
    for variable in ("AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"):
        if len(secret := os.environ.get(variable, "")) >= 8:
            said = said.replace(secret, f"${variable}")
    said = " ".join("".join(one if one.isprintable() else " " for one in said).split())
    if found := _AWS_ERROR.search(said):
        known = found["kind"].title().replace("_", "") if found["kind"] not in ("UNKNOWN", "NETWORK_CONNECTION") else ""
        code = ", ".join(filter(None, [found["code"] or known, found["status"]]))
        said = ": ".join(filter(None, [code, found["message"].replace(_NO_BODY, "").strip()]))
    return said[:_LONGEST_REASON]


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
