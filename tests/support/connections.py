"""Every address that a command, its threads, its libraries and its children reach for, as the kernel saw it."""

import re
from ipaddress import ip_address

from tests.support.data import program

ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\).*?inet_(?:addr|pton)\((?:AF_INET6, )?"([^"]+)"')
NAME_SERVICE = re.compile(r"htons\(53\)|systemd/resolve")


def traced(log):
    """Goes before the command."""
    calls = "trace=connect,sendto,sendmsg,sendmmsg"
    return [program("strace"), "--follow-forks", "--seccomp-bpf", "-qq", "-e", calls, "-e", "signal=none", "-o", log]


def reached(log):
    return [(host, int(port)) for port, host in ADDRESS.findall(log.read_text(errors="replace"))]


def outside(log):
    """Looking a name up counts, even through a resolver on this machine."""
    far = [(host, port) for host, port in reached(log) if not ip_address(host).is_loopback]
    return far + NAME_SERVICE.findall(log.read_text(errors="replace"))
