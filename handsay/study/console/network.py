"""The console's listening socket, this computer's names, and a certificate for them."""

import os
import socket
import ssl
import tempfile
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

import psutil
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from device.data.errors import HandsayError

LOOPBACK = ["127.0.0.1", "localhost"]


def listen(port: int, lan: bool) -> socket.socket:
    if not 0 <= port <= 65535:
        raise HandsayError(f"{port} is not a port: use 1 to 65535, or 0 for any free one")
    try:
        return socket.create_server(("" if lan else LOOPBACK[0], port))
    except OSError as error:
        raise HandsayError(f"cannot serve the console on port {port}: {os.strerror(error.errno or 0)}") from None


def own_names() -> list[str]:
    """This computer's addresses and names, starting with the one that another computer is likeliest to reach."""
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
    """A self-signed certificate for this run alone, and the SHA-256 fingerprint that a browser shows for it."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.ORGANIZATION_NAME, "handsay")])
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))  # the other computer's clock may be behind
        .not_valid_after(now + timedelta(days=30))
        .add_extension(x509.SubjectAlternativeName(map(_alternative_name, names)), critical=False)
        .add_extension(x509.ExtendedKeyUsage([x509.oid.ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, SHA256())
    )
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    with tempfile.TemporaryDirectory() as folder:  # ssl loads a key only from a file
        secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        (chain := Path(folder, "chain.pem")).write_bytes(secret + certificate.public_bytes(Encoding.PEM))
        context.load_cert_chain(chain)
    return context, certificate.fingerprint(SHA256()).hex(":").upper()


def _alternative_name(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(name))
    except ValueError:
        return x509.DNSName(name)
