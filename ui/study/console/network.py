"""The console's listening socket, this computer's names, and a certificate for them."""

import hashlib
import os
import socket
import ssl

import psutil
import trustme

from ui.study import StudyError

LOOPBACK = ["127.0.0.1", "localhost"]


def listen(port: int, lan: bool) -> socket.socket:
    if not 0 <= port <= 65535:
        raise StudyError(f"{port} is not a port: use 1 to 65535, or 0 for any free one")
    try:
        return socket.create_server(("" if lan else LOOPBACK[0], port))
    except OSError as error:
        raise StudyError(f"cannot serve the console on port {port}: {os.strerror(error.errno or 0)}") from None


def own_names() -> list[str]:
    """The one that another computer is likeliest to reach comes first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    addresses = [
        each.address
        for name, entries in psutil.net_if_addrs().items()
        for each in entries
        if name in up and each.family == socket.AF_INET and not each.address.startswith("127.")
    ]
    # Home and office networks, before container bridges and links that never got an address.
    addresses.sort(key=lambda address: (address.startswith("169.254."), address.startswith("172.")))
    host = socket.gethostname().partition(".")[0]
    return [
        *addresses,
        *LOOPBACK,
        *([host, f"{host}.local"] if host.isascii() and host.replace("-", "").isalnum() else []),
    ]


def certified(names: list[str]) -> tuple[ssl.SSLContext, str]:
    """With the SHA-256 fingerprint that a browser shows. The signing key is made here and thrown away."""
    certificate = trustme.CA(organization_name="handsay").issue_cert(*names, organization_name="handsay")
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    certificate.configure_cert(context)
    encoded = ssl.PEM_cert_to_DER_cert(certificate.cert_chain_pems[0].bytes().decode())
    return context, hashlib.sha256(encoded).digest().hex(":").upper()
