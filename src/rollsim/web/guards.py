"""Who gets an answer: this page, under the server's own name, with the token."""

import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from flask import Response, abort, request

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_NO_TOKEN = "Open the full address that 'rollsim serve' printed.\n"


def behind_token(application: WSGIApplication, token: str) -> WSGIApplication:
    """The token leads every path. A cookie would also go to other servers on this host."""

    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if secrets.compare_digest((shift_path_info(environ) or "").encode(), token.encode()):
            return application(environ, start_response)
        return Response(_NO_TOKEN, 403, _HEADERS, "text/plain")(environ, start_response)

    return guarded


def refuse_other_sites() -> None:
    """Another site may link to the page, since opening it changes nothing; it may do no more."""
    headers, own = request.headers, f"http://{request.host}"
    is_link = request.endpoint == "page" and headers.get("Sec-Fetch-Dest") == "document"
    is_foreign = headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    if headers.get("Origin", own) != own or (is_foreign and not is_link):
        abort(403, "This server answers its own page, and no other site.")


def with_safe_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
