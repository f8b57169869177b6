"""The address of a model server. A password in one is never shown, even in an error."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit

KEY_VARIABLE = "QC_ASSISTANT_VLM_KEY"
EXAMPLE = "http://localhost:11434"
_ADDRESS = re.compile(r"(?i)[a-z]{2,}:/|(?:\S+@)?(?:[\w.-]{2,}|\[[\da-f:]+\]):\d+(?:/|$)")
"""Also what was meant as one, such as localhost:11434, so that the mistake can be named."""


def is_address(name: str) -> bool:
    """As against a hub id or a folder."""
    return bool(_ADDRESS.match(name.strip()))


def without_password(name: str) -> str:
    """An address with no user, password or query. Any other name is left as it is."""
    return re.sub(r"(?<=//).*@|^[^/]*@|[?#].*", "", name) if is_address(name) else name


def is_cloud_model(name: str) -> bool:
    """Ollama passes the pictures for these on to its makers' computers."""
    return name.lower().endswith((":cloud", "-cloud"))


@dataclass(frozen=True)
class Address:
    url: str
    """The root of the API, such as http://localhost:11434/v1."""
    host: str
    login: str = field(default="", repr=False)
    """As user:password, for a server behind a proxy that asks for them."""

    @classmethod
    def parse(cls, text: str) -> "Address":
        """Raises `ValueError`, saying what it must be."""
        try:
            parts = urlsplit(text.strip())
            host, _ = parts.hostname, parts.port
        except ValueError:
            raise ValueError(f"must have a sound host and port, as in {EXAMPLE}") from None
        if parts.scheme not in ("http", "https"):
            raise ValueError(f"must start with http:// or https://, as in {EXAMPLE}")
        if not host or re.search(r"[^\w.:%-]", host) or re.search(r"[@\s]", parts.path):
            raise ValueError(f"must have a sound host and port, as in {EXAMPLE}")
        if parts.query or parts.fragment:
            raise ValueError(f"must have no ? or # in it; a key goes in {KEY_VARIABLE}")
        login, _, place = parts.netloc.rpartition("@")
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        if not re.search(r"/v\d\w*(/|$)", path):
            path += "/v1"
        return cls(f"{parts.scheme}://{place}{path}", host, unquote(login))

    @property
    def is_this_computer(self) -> bool:
        """Any other name might be looked up to anywhere, so it counts as another computer."""
        with suppress(ValueError):
            number = ip_address(self.host)
            return number.is_loopback or number.is_unspecified
        return self.host.rstrip(".") == "localhost"
