"""`cudoctor ui` as a process, and its page in real Chromium."""

import contextlib
import http.client
import json
import subprocess
import time
from urllib.parse import urlsplit

from selenium import webdriver
from selenium.common import (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    StaleElementReferenceException,
)
from selenium.webdriver.common.by import By


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


class Server:
    def __init__(self, process):
        self.process = process
        self.url = process.stdout.readline().decode().strip()
        assert self.url.startswith("http://127.0.0.1:"), self.url
        self.address = urlsplit(self.url)

    def request(self, route, body=None, headers=None):
        """A route that starts with a slash goes without the token."""
        connection = http.client.HTTPConnection(self.address.netloc, timeout=60)
        path = route if route.startswith("/") else self.address.path + route
        usual = {} if body is None else {"Origin": f"http://{self.address.netloc}"}
        wanted = {name: value for name, value in (usual | (headers or {})).items() if value}
        with contextlib.closing(connection):
            connection.request("GET" if body is None else "POST", path, body, wanted)
            response = connection.getresponse()
            return response.status, response.read(), response.headers

    def state(self):
        return json.loads(self.request("state")[1])

    def cards(self):
        wait_for(lambda: not self.state()["overview"]["is_searching"])
        return self.state()["overview"]["cards"]

    def job(self, phase):
        return wait_for(lambda: (job := self.state()["job"])["phase"] == phase and job)

    def plan(self, path):
        card = json.loads(self.request("add", path.encode())[1])["card"]
        assert self.request(f"fix?card={card}", b"")[0] == 200
        return self.job("asking")

    def apply(self, job):
        return self.request(f"apply?plan={job['plan']}", b"")[0]


@contextlib.contextmanager
def serving(machine, *arguments):
    process = machine.start(machine.binary, "ui", *arguments)
    try:
        yield Server(process)
    finally:
        machine.stop(process)


class Page:
    def __init__(self, downloads):
        options = webdriver.ChromeOptions()
        options.binary_location = "/usr/bin/chromium"
        # The browser may reach nothing but this machine.
        for argument in [
            "--headless",
            "--no-sandbox",
            "--disable-dev-shm-usage",
            "--window-size=1100,1300",
            "--no-proxy-server",
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]:
            options.add_argument(argument)
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        service = webdriver.ChromeService("/usr/bin/chromedriver", log_output=subprocess.DEVNULL)
        self.driver = webdriver.Chrome(options, service)
        self.downloads = downloads

    def open(self, server):
        server.cards()
        self.driver.get(server.url)
        self.find("#verdict:not(:empty)")  # The script draws it with the cards.

    def first_screen(self, machine):
        """The text of the page that the machine's binary serves."""
        with serving(machine, "--no-browser") as server:
            self.open(server)
            return self.text("body")

    def find(self, selector, seconds=60):
        return wait_for(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector), seconds)[0]

    def text(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText)"
        return "|".join(self.driver.execute_script(script, selector))

    def shows(self, selector, text):
        wait_for(lambda: text in self.text(selector))

    def click(self, selector, seconds=60):
        """A dialog that is closing may still cover the element, or the page may draw it again."""

        def is_clicked():
            with contextlib.suppress(
                ElementClickInterceptedException,
                ElementNotInteractableException,
                StaleElementReferenceException,
            ):
                self.find(selector, seconds).click()
                return True

        wait_for(is_clicked, seconds)

    def script_errors(self):
        """A breach of the content policy is one too."""
        return [entry for entry in self.driver.get_log("browser") if entry["source"] != "network"]
