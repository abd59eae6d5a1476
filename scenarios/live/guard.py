"""Access control for the page: checks of host and origin, and a token when it is open to a network."""

import ipaddress
import socket
from dataclasses import dataclass
from secrets import compare_digest

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LONGEST_BODY = 4096
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "cache-control": "no-store",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


@dataclass(frozen=True)
class Guard:
    """ASGI middleware for a server that listens on `host`. Anywhere but on loopback, it needs a `token`.

    A POST is a short JSON body. A PUT, which a browser never sends to another site unasked, may be a form or a file.
    """

    app: ASGIApp
    host: str
    token: str | None
    longest_put: int = _LONGEST_BODY

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                given = {name.decode() for name, _ in message["headers"]}
                message["headers"] += [(k.encode(), v.encode()) for k, v in _HEADERS.items() if k not in given]
            await send(message)

        answer = self._intercept(Request(scope)) if scope["type"] == "http" else None
        await (answer or self.app)(scope, receive, send_guarded)

    def _intercept(self, request: Request) -> Response | None:
        headers = request.headers
        host = headers.get("host", "")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0].lower()
        if not self._is_allowed_host(name):
            return _refusal(400, "This host name is not the page's. Use the address that Warroom printed.")
        followed_link = request.scope["path"] == "/" and headers.get("sec-fetch-mode") == "navigate"
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not followed_link
        if from_elsewhere or headers.get("origin", f"http://{host}") != f"http://{host}":
            return _refusal(403, "Requests from other sites are refused.")
        if not is_loopback(self.host) and (answer := self._check_token(request)):
            return answer
        is_json = headers.get("content-type", "").partition(";")[0].strip().lower() == "application/json"
        if request.method == "POST" and not is_json:
            return _refusal(415, "Send application/json.")
        longest = {"POST": _LONGEST_BODY, "PUT": self.longest_put}.get(request.method)
        if longest and (not (length := headers.get("content-length", "")).isdecimal() or int(length) > longest):
            return _refusal(413, f"Send a Content-Length of at most {longest} bytes.")
        return None

    def _is_allowed_host(self, name: str) -> bool:
        """Whether the Host header names this server. This prevents DNS rebinding, which needs a host name."""
        if is_loopback(self.host):
            return is_loopback(name)
        machine = socket.gethostname().lower()
        return bool(_address(name)) or name in ("localhost", self.host.lower(), machine, f"{machine}.local")

    def _check_token(self, request: Request) -> Response | None:
        # Browsers share cookies among ports, so two days on one machine need a name each.
        cookie = f"warroom-{request.url.port}"
        if request.method == "GET" and self._is_token(request.query_params.get("token")):
            answer = RedirectResponse("/", 303)
            answer.set_cookie(cookie, request.query_params["token"], httponly=True, samesite="lax")
            return answer
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self._is_token(bearer) or self._is_token(request.cookies.get(cookie)):
            return None
        return _refusal(401, "This page needs its token. Open the whole address that Warroom printed.")

    def _is_token(self, given: str | None) -> bool:
        return bool(self.token and given and compare_digest(given.encode(), self.token.encode()))


def _refusal(status: int, reason: str) -> Response:
    return JSONResponse({"refused": reason}, status)
