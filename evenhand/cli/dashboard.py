"""Starts the dashboard."""

import errno
import os
import socket
import sys

from evenhand.core import paths, sharing
from evenhand.core.errors import EvenhandError

_USUAL_PORTS = range(8501, 8601)
_EVERYWHERE = ("0.0.0.0", "::")


def serve(port: int | None, browser: bool, read_only: bool, host: str | None) -> None:
    """Serve until interrupted. Without a port, take the first free one from 8501."""
    host = host or "127.0.0.1"
    port = _free_port(host, port)
    if read_only:
        os.environ[sharing.VARIABLE] = "1"
    sharing.serving_on(host)

    name = socket.gethostname() if host in _EVERYWHERE else host
    url = f"http://{f'[{name}]' if ':' in name else name}:{port}"
    mode = " (read-only)" if sharing.read_only() else ""
    print(f"Evenhand is at {url}{mode}. Press Ctrl+C to stop.", file=sys.stderr, flush=True)
    if host not in sharing.PRIVATE_ADDRESSES:
        print("There is no login: whoever reaches it can read every audit.", file=sys.stderr)

    from streamlit.web import cli

    arguments = ["run", str(paths.APP / "app.py"), *_settings(host, port, browser)]
    cli.main(arguments, prog_name="streamlit", standalone_mode=False)


def _settings(host: str, port: int, browser: bool) -> list[str]:
    settings = [
        f"--server.address={host}",
        f"--server.port={port}",
        f"--server.headless={not browser}",
        # Streamlit's own greeting looks up the machine's public address on the internet.
        "--logger.hideWelcomeMessage=true",
    ]
    if sharing.read_only():
        settings += ["--server.maxUploadSize=1", "--client.showErrorDetails=none"]
    if "STREAMLIT_SERVER_ALLOWED_HOSTS" not in os.environ:
        names = ["*"] if host in _EVERYWHERE else [host, "localhost", "127.0.0.1"]
        settings += [f"--server.allowedHosts={name}" for name in dict.fromkeys(names)]
    return settings


def _free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [wanted] if wanted else _USUAL_PORTS:
        try:
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise EvenhandError(f"Cannot listen on {host}: {error.strerror}.") from error
        else:
            return port
    raise EvenhandError(f"Port {port} is in use. Choose another with --port.")
