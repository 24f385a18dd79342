"""HOST:PORT, as an operator types it."""

import re

from icufed.errors import InputError

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 9092


def checked_address(text: str) -> str:
    """With Flower's usual port if it has none. gRPC would also take sockets and resolvers."""
    found = re.fullmatch(r"([A-Za-z0-9.-]+|\[[0-9A-Fa-f:.]+\])(?::(\d{1,5}))?", text)
    if not found or int(found[2] or 0) >= 2**16:
        raise InputError(
            f"'{text}' is not an address. Write HOST:PORT, as in hub.example.org:9092."
        )
    return f"{found[1]}:{found[2] or DEFAULT_PORT}"
