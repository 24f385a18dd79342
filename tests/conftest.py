import os
import shutil
import tarfile
from pathlib import Path

import pytest
from hypothesis import settings

import icufed  # noqa: F401  (turns usage reporting off)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("ICUFED_REAL_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs real data: set ICUFED_REAL_DATA to the folder that holds it")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def challenge_2019(real_data, tmp_path_factory):
    """A folder that holds training_setA and training_setB."""
    folder = tmp_path_factory.mktemp("challenge-2019")
    for archive in (real_data / "challenge-2019").glob("*.tar.xz"):
        with tarfile.open(archive) as packed:
            packed.extractall(folder, filter="data")
    return folder


@pytest.fixture
def open_offline():
    """Open an HTML file in Chromium. Fails the test on a console error or an outside request."""
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("needs chromium on the PATH")
    from playwright.sync_api import sync_playwright

    faults = []

    def refuse(route):
        faults.append(f"requested {route.request.url}")
        route.abort()

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.route(lambda url: url.startswith(("http", "ws")), refuse)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))

        def open_file(path):
            page.goto(path.resolve().as_uri())
            return page

        yield open_file
    assert faults == []
