"""A model hub on loopback, which can be slow, absent or untrusted."""

import hashlib
import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def use_hub(monkeypatch, folder, address):
    """For processes started from now on, with nothing cached."""
    monkeypatch.setenv("HF_ENDPOINT", address)
    monkeypatch.setenv("HF_HUB_CACHE", str(folder / "hub"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)


@contextmanager
def absent_hub():
    """An address that refuses every connection."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@contextmanager
def slow_hub(paths, go_on, tls=None):
    """Serves these files by their names. Each stops half way until `go_on` is set."""
    files = {path.name: path for path in paths}

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            path = files[self.path.rpartition("/")[2]]
            self.send_response(200)
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", hashlib.sha1(path.name.encode()).hexdigest())
            self.send_header("Content-Length", path.stat().st_size)
            self.end_headers()
            return path

        def do_GET(self):
            if self.path.rpartition("/")[2] not in files:
                self.send_error(404)
                return
            content = self.do_HEAD().read_bytes()
            with suppress(OSError):
                self.wfile.write(content[: len(content) // 2])
                go_on.wait()
                self.wfile.write(content[len(content) // 2 :])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            go_on.set()
            server.shutdown()
