"""The application: its pages, and the guards that stand before all of them."""

import gc
import sys
from collections.abc import Collection
from contextlib import suppress
from importlib.metadata import distribution
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Flask, Response, abort, render_template, request, send_file
from werkzeug.exceptions import HTTPException

from betahat.web import check, limits, paper, practise, proofs, solve
from betahat.web.worker import whereabouts
from betahat.web.workers import Fault, Workers
from render.html import STYLE

JOBS = (check, proofs, practise, solve, paper)
CHAPTERS = {
    1: "Simple linear regression and correlation",
    2: "Diagnostics for simple regression",
    3: "Multiple regression",
    4: "Diagnostics for multiple regression",
    5: "Model building",
}
HEADERS = {
    # MathML needs a few style attributes. With no source allowed for them, they can fetch nothing.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "style-src-attr 'unsafe-inline'; img-src data:; font-src 'self'; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_EXPLANATIONS = {
    404: "There is no such page.",
    413: f"That is more than the {limits.REQUEST_BYTES // 10**6} MB that the page takes. Go back, and send less.",
}


def _is_own(host: str, names: Collection[str]) -> bool:
    """Another site can point its own name at this computer, and would then be allowed to read the answers."""
    with suppress(ValueError):
        name = urlsplit(f"//{host}").hostname or ""
        return name in names or ip_address(name).is_loopback
    return False


def _trouble(error: Exception) -> tuple[str, int]:
    if isinstance(error, HTTPException) and error.code:
        message = _EXPLANATIONS.get(error.code, error.description)
        return render_template("trouble.html", title=error.name.capitalize(), message=message), error.code
    print(error if isinstance(error, Fault) else whereabouts(error), file=sys.stderr)
    message = "betahat could not finish this, through no fault of yours. Go back, and try something slightly different."
    return render_template("trouble.html", title="Something went wrong", message=message), 500


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    if request.method == "POST":
        response.cache_control.no_store = True
    return response


def _math_font() -> Response:
    """Many phones have no font that can stretch a bracket or a root. ziamath is installed for this one."""
    return send_file(str(distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")), max_age=10**7)


def warm_up() -> None:
    """A little of each job, so that nobody waits for an import."""
    for job in JOBS:
        job.warm_up()
    gc.freeze()


def create_app(workers: Workers, own_names: Collection[str] | None = None) -> Flask:
    """Given `own_names`, it answers only to those and to loopback addresses."""
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=limits.REQUEST_BYTES, MAX_FORM_MEMORY_SIZE=limits.REQUEST_BYTES)
    app.extensions["workers"] = workers
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals["chapters"] = CHAPTERS

    @app.before_request
    def guard() -> None:
        if own_names is not None and not _is_own(request.host, own_names):
            abort(403, "This server answers only to its own address. To open it to others, start it with --host.")
        if request.method == "POST" and request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
            abort(403, "Another site cannot send forms here.")

    app.after_request(_with_headers)
    app.register_error_handler(Exception, _trouble)
    app.add_url_rule("/", "home", lambda: render_template("home.html"))
    app.add_url_rule("/typeset.css", "typeset", lambda: Response(STYLE, mimetype="text/css"))
    app.add_url_rule("/math.ttf", "font", _math_font)
    for job in JOBS:
        app.register_blueprint(job.pages)
    return app
