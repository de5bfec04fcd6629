"""Real git servers on loopback. Each serves the repositories in a folder, and yields their base address."""

import base64
import getpass
import hashlib
import os
import select
import shutil
import socket
import socketserver
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler

import pytest

from support.machine import SYSTEM_PATH

IN_CI = bool(os.environ.get("CI"))  # Read on import, before a test's environment is scrubbed.
USER, PASSWORD = "ada", "correct-horse-battery"


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Tests kill their clients in mid-request."""


def _environment(root):
    return {"PATH": SYSTEM_PATH, "HOME": str(root), "GIT_CONFIG_NOSYSTEM": "1"}


@contextmanager
def _listening(handler, tls=None):
    with _Server(("127.0.0.1", 0), handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
            with suppress(OSError):  # a forked sync holds the socket too, and its next try would hang there
                server.socket.shutdown(socket.SHUT_RDWR)


@contextmanager
def _inetd(argv, root):
    """One process for each connection. We own the socket, so parallel tests never compete for a port."""
    started = []

    def handle(connection, *_):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        streams = {"stdin": connection, "stdout": connection, "stderr": subprocess.DEVNULL}
        started.append(process := subprocess.Popen(argv, env=_environment(root), **streams))
        process.wait()

    try:
        with _listening(handle) as port:
            yield port
    finally:
        for process in started:
            process.terminate()


@contextmanager
def git_daemon(root):
    argv = ["git", "daemon", "--inetd", "--export-all", "--enable=receive-pack", f"--base-path={root}"]
    with _inetd([*argv, "--log-destination=none"], root) as port:
        yield f"git://127.0.0.1:{port}"


@contextmanager
def hung():
    """Accepts and stays silent. Yields `host:port`, and an event that is set once a client has connected."""
    connected, over = threading.Event(), threading.Event()

    def handle(*_):
        connected.set()
        over.wait()

    with _listening(handle) as port:
        try:
            yield f"127.0.0.1:{port}", connected
        finally:
            over.set()


@contextmanager
def offline():
    """Yields a `host:port` that is ours and has no listener."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


class _Backend(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    root = None
    login = "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()

    def log_message(self, *_):
        pass

    def _body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def _answer(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def _is_signed_in(self):
        def md5(*parts):
            return hashlib.md5(":".join(parts).encode()).hexdigest()

        given = self.headers.get("Authorization", "")
        if self.scheme == "digest":
            return md5(md5(USER, "vault", PASSWORD), "1", md5(self.command, self.path)) in given
        if self.scheme == "cookie":
            return self.headers["Cookie"] == f"session={PASSWORD}"
        is_open = self.scheme == "to send" and not self.path.endswith("/git-receive-pack")
        return is_open or given == self.login

    def do_GET(self):
        body = self._body()
        if self.path.startswith("/moved/"):
            return self._answer(301, {"Location": self.path.removeprefix("/moved")})
        self.logins.append(self.headers.get("Authorization", "").partition(" ")[0])
        if not self._is_signed_in():
            challenge = (
                'Digest realm="vault", nonce="1"' if self.scheme == "digest" else 'Basic realm="vault"'
            )
            return self._answer(401, {"WWW-Authenticate": challenge})
        path, _, query = self.path.partition("?")
        env = _environment(self.root) | {
            "GIT_PROJECT_ROOT": str(self.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REMOTE_USER": USER,
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        output = subprocess.run(["git", "http-backend"], input=body, env=env, capture_output=True).stdout
        head, _, content = output.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
        return self._answer(int(headers.pop("Status", "200")[:3]), headers, content)

    do_POST = do_GET


@contextmanager
def http_backend(root, *, tls=False, client_certificate=False, scheme="basic", logins=None):
    """Behind a login for USER and PASSWORD. With `tls`, clients must trust `root / "certificate.pem"`.

    With `client_certificate`, they must also show that certificate, whose key is `root / "key.pem"`.
    `scheme` is "basic", "digest", "cookie", or "to send": a basic login for a push's last step only.
    `logins` gets the kind of login that each request came with.
    """
    context = None
    if tls:
        key, certificate = root / "key.pem", root / "certificate.pem"
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
        names = "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
        argv = [*request.split(), *names.split(), "-keyout", key, "-out", certificate]
        subprocess.run(argv, env=_environment(root), check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        if client_certificate:
            context.load_verify_locations(certificate)
            context.verify_mode = ssl.CERT_REQUIRED
    fields = {"root": root, "scheme": scheme, "logins": [] if logins is None else logins}
    with _listening(type("Backend", (_Backend,), fields), context) as port:
        yield f"{'https' if tls else 'http'}://127.0.0.1:{port}"


def _relay(connection, port, greeting):
    with socket.create_connection(("127.0.0.1", port)) as server:
        connection.sendall(greeting)
        other = {connection: server, server: connection}
        for side in other:
            side.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := (source := select.select(other, [], [])[0][0]).recv(1 << 16):
            other[source].sendall(data)


@contextmanager
def socks_proxy():
    """Like `proxy`, but it speaks SOCKS 5 and always wants the login."""
    requests = []

    def handle(connection, *_):
        connection.recv(256)
        connection.sendall(b"\5\2")
        if not connection.recv(1024).endswith(PASSWORD.encode()):
            connection.sendall(b"\1\1")
            return
        connection.sendall(b"\1\0")
        requests.append(port := int.from_bytes(connection.recv(1024)[-2:]))
        _relay(connection, port, b"\5\0\0\1" + bytes(6))

    with _listening(handle) as port:
        yield f"127.0.0.1:{port}", requests


@contextmanager
def proxy(*, login=False):
    """An HTTP proxy to this machine only. Yields `host:port`, and a list that grows with each connection."""
    requests = []

    def handle(connection, *_):
        head = b""
        while not head.endswith(b"\r\n\r\n") and (byte := connection.recv(1)):
            head += byte
        method, target = head.decode().split()[:2]
        requests.append(target)
        if login and _Backend.login.encode() not in head:
            challenge = b'Proxy-Authenticate: Basic realm="proxy"\r\nContent-Length: 0\r\nConnection: close'
            connection.sendall(b"HTTP/1.1 407 Sign in\r\n%s\r\n\r\n" % challenge)
            return
        if method != "CONNECT":
            return
        _relay(connection, int(target.rpartition(":")[2]), b"HTTP/1.1 200 OK\r\n\r\n")

    with _listening(handle) as port:
        yield f"127.0.0.1:{port}", requests


def ssh_key(file):
    argv = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "test", "-f", file]
    subprocess.run(argv, env=_environment(file.parent), check=True)
    return file


@contextmanager
def sshd(root):
    """Yields the base address and an ssh config file. ssh ignores $HOME, so pass that with `ssh -F`."""
    if not (program := shutil.which("sshd", path=SYSTEM_PATH)):
        (pytest.fail if IN_CI else pytest.skip)("sshd is not installed (Debian: openssh-server)")
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)  # Run as root, sshd insists on this empty folder.
    folder = root / "ssh"
    folder.mkdir()
    host_key, user_key = ssh_key(folder / "host"), ssh_key(folder / "user")
    (folder / "sshd_config").write_text(
        f"HostKey {host_key}\nAuthorizedKeysFile {user_key}.pub\nStrictModes no\nUsePAM no\nPermitUserRC no\n"
        "PasswordAuthentication no\nKbdInteractiveAuthentication no\nKexAlgorithms curve25519-sha256\n"
        f"SetEnv HOME={root} GIT_CONFIG_NOSYSTEM=1\n"
    )
    with _inetd([program, "-i", "-e", "-f", folder / "sshd_config"], root) as port:
        (folder / "known_hosts").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
        (folder / "config").write_text(
            f"IdentityFile {user_key}\nIdentitiesOnly yes\nIdentityAgent none\n"
            f"UserKnownHostsFile {folder / 'known_hosts'}\nGlobalKnownHostsFile /dev/null\n"
        )
        yield f"ssh://{getpass.getuser()}@127.0.0.1:{port}{root}", folder / "config"
