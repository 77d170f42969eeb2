"""Gives each test its own fork of shop.json, on a port of its own, and verifies it afterwards."""

import json
import os
import shlex
import subprocess
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest


class Mocks:
    def __init__(self, url):
        self.url = url

    def control(self, method, route, body=None):
        request = Request(f"{self.url}/__toolmock/{route}", json.dumps(body or {}).encode(), method=method)
        try:
            with urlopen(request) as response:
                return json.load(response)
        except HTTPError as error:
            raise ValueError(json.load(error)["error"]) from None

    def on(self, tool, **case):
        self.control("POST", "on", {"tool": tool, **case})

    def changes(self):
        return self.control("GET", "changes")


@pytest.fixture(scope="session")
def server():
    toolmock = shlex.split(os.environ.get("TOOLMOCK", "node_modules/.bin/toolmock"))
    command = [*toolmock, "serve", str(Path(__file__).with_name("shop.json")), "--control"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        url = process.stdout.readline().strip()
        assert url, "toolmock did not start"
        yield Mocks(url)
        process.terminate()


@pytest.fixture
def mocks(server):
    fork = Mocks(server.control("POST", "forks")["url"])
    yield fork
    verdict = fork.control("POST", "verify")
    fork.control("DELETE", "fork")
    if not verdict["ok"]:
        pytest.fail(verdict["message"], pytrace=False)
