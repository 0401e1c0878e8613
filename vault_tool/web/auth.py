"""Access control: only the browser that was given the token, on this machine, from our own pages."""

import secrets
from urllib.parse import quote, urlencode

from flask import abort, redirect, request
from werkzeug import Response

HOST = "127.0.0.1"
_READING = ("GET", "HEAD")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; media-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # With `no-referrer`, our own forms would send `Origin: null`.
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


def _same(given: str | None, wanted: str) -> bool:
    return secrets.compare_digest((given or "").encode(errors="replace"), wanted.encode())


class Access:
    """The secrets of one server. None of them outlives it."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.token, self.csrf, self._cookie = (secrets.token_urlsafe(24) for _ in range(3))
        self._single_use: set[str] = set()
        # Browsers keep one set of cookies for all ports, and two vaults may be served at once.
        self._cookie_name = f"wiki-{port}"
        self._hosts = {name if port == 80 else f"{name}:{port}" for name in (HOST, "localhost")}

    @property
    def url(self) -> str:
        return self._url_with(self.token)

    def single_use_url(self) -> str:
        """Return an address that works once, since other users can read a browser's command line."""
        self._single_use.add(token := secrets.token_urlsafe(24))
        return self._url_with(token)

    def _url_with(self, token: str) -> str:
        return f"http://{HOST}:{self.port}/?token={token}"

    def check(self) -> Response | None:
        host = request.headers.get("Host", "").lower()
        if host not in self._hosts:
            abort(403, "wrong_host")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "cross_site")
        if request.endpoint == "static":
            return None
        known = _same(request.cookies.get(self._cookie_name), self._cookie)
        if "token" in request.args and request.method in _READING and (self._spend_token() or known):
            return self._exchange()
        if not known:
            abort(403, "no_token")
        if request.method not in _READING:
            # SameSite is not enough: a page on another port of this machine counts as the same site.
            foreign = request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin"
            if foreign or not _same(request.form.get("csrf"), self.csrf):
                abort(403, "cross_site")
        return None

    def _spend_token(self) -> bool:
        given = request.args["token"]
        spent = {token for token in self._single_use.copy() if _same(given, token)}
        self._single_use -= spent
        return bool(spent) or _same(given, self.token)

    def _exchange(self) -> Response:
        rest = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
        response = redirect(quote(request.path) + (f"?{rest}" if rest else ""), 303)
        response.set_cookie(self._cookie_name, self._cookie, httponly=True, samesite="Strict")
        return response


def add_headers(response: Response) -> Response:
    for name, value in {**_HEADERS, "Cache-Control": "no-store"}.items():
        response.headers.setdefault(name, value)
    return response
