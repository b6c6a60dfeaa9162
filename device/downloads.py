"""Why a download failed, in words that say what to do."""

import errno
import ssl
from collections.abc import Iterator

# python.org's Python for macOS has no root certificates of its own. The HTTP clients in use bring theirs or ask the
# system, so a failed check points to the network or the clock, and never to being offline.
UNTRUSTED = (
    "The server's certificate is not trusted. Check this computer's date, and sign in to the Wi-Fi if it asks. "
    "If your network has its own certificate, name its file in SSL_CERT_FILE and REQUESTS_CA_BUNDLE."
)


def download_advice(error: BaseException) -> str:
    for cause in _causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return UNTRUSTED
        if isinstance(cause, OSError) and (cause.filename or cause.errno in (errno.ENOSPC, errno.EFBIG)):
            return f"The download cannot be saved: {cause.strerror}."
        if status := getattr(getattr(cause, "response", None), "status_code", None):
            return f"The server refused the download (error {status}). Try again later."
    return "Connect to the internet once."


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
