"""The web page: the five jobs, for one person or for a class."""

import logging
import socket
import sys
import webbrowser
from contextlib import closing, suppress
from ipaddress import ip_address

from exercises.errors import InputError


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"--port must be from 0 to 65535, not {port}.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise InputError(f"Cannot listen on {host}, port {port}: {cause}. Choose another --host or --port.") from None


def serve(host: str = "127.0.0.1", port: int = 8000, browser: bool = False) -> None:
    """Until interrupted. Port 0 is any that is free."""
    from waitress.server import create_server

    from betahat.web import limits
    from betahat.web.app import create_app, warm_up
    from betahat.web.workers import Workers

    with _listen(host, port) as listener, closing(Workers(warm_up)) as workers:
        bound, port = listener.getsockname()[:2]
        private, everywhere = ip_address(bound).is_loopback, ip_address(bound).is_unspecified
        server = create_server(
            create_app(workers, own_names={host.lower(), "localhost"} if private else None),
            sockets=[listener],
            threads=workers.places + 8,  # those who wait for a worker can never hold them all
            connection_limit=limits.CONNECTIONS,
            channel_timeout=10,  # a browser holds several idle connections, and a class holds hundreds
            cleanup_interval=5,
            max_request_body_size=10 * limits.REQUEST_BYTES,  # between the two, the page itself explains
            asyncore_use_poll=True,
            ident="betahat",
        )
        logging.getLogger("waitress").setLevel(logging.CRITICAL)  # its messages quote requests
        name = "localhost" if everywhere else f"[{host}]" if ":" in host else host
        address = f"http://{name}:{port}/"
        print(f"betahat is at {address} (Ctrl+C stops it)", file=sys.stderr, flush=True)
        if everywhere:
            print(
                f"Your class reaches it at this computer's address, as in http://{socket.gethostname()}:{port}/",
                file=sys.stderr,
            )
        if browser:
            webbrowser.open(address)
        with suppress(KeyboardInterrupt):
            server.run()
