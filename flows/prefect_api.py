"""The user's own Prefect server."""

from prefect import get_client
from prefect.settings import get_current_settings

from icufed.errors import InputError


def server_url(needed_by: str) -> str:
    advice = "Start one with `prefect server start`, and set PREFECT_API_URL to its /api address."
    if not (url := get_current_settings().api.url):
        raise InputError(f"{needed_by} needs a Prefect server. {advice}")
    with get_client(sync_client=True) as client:
        if client.api_healthcheck():
            raise InputError(f"No Prefect server answers at {url}. {advice}")
    return url
