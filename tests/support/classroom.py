"""A lecturer and phones without browsers: they make the requests that the pages make."""

import json
import re
from http.client import HTTPConnection
from urllib.parse import urlsplit

from tests.support.server import ROOT

TALK = ROOT / "examples" / "talk.md"


class Client:
    """One connection, and the cookies that it has been given."""

    def __init__(self, url):
        self._address = urlsplit(url).netloc
        self.cookies = {}

    def send(self, method, path, body=None, headers=None):
        """The status, and the body as JSON or as text."""
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        connection = HTTPConnection(self._address, timeout=60)
        try:
            data = body if body is None or isinstance(body, bytes) else json.dumps(body)
            connection.request(method, path, data, {"cookie": cookie, **(headers or {})})
            response = connection.getresponse()
            text = response.read().decode()
        finally:
            connection.close()
        for line in response.headers.get_all("set-cookie", []):
            name, _equals, value = line.partition(";")[0].partition("=")
            self.cookies[name] = value
        is_json = response.headers.get_content_type() == "application/json"
        return response.status, json.loads(text) if is_json else text


def data_in(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


class Lecturer(Client):
    """Has opened a deck, and a room for it."""

    def __init__(self, server, query=""):
        super().__init__(server.url)
        self.send("GET", "/?" + urlsplit(server.launch_url).query)
        self.deck = data_in(self.send("GET", f"/present{query}")[1])["deck"]
        room = self.send("POST", "/present/rooms")[1]
        self.code, self.key = room["code"], room["key"]
        self.link = self.control("POST", path="/doors")[1][0]["link"]

    def control(self, method, body=None, path=""):
        headers = {"x-room-key": self.key}
        return self.send(method, f"/present/rooms/{self.code}{path}", body, headers)

    def questions(self):
        return [n for n, slide in enumerate(self.deck["slides"]) if slide["kind"] == "question"]

    def move(self, slide, beat=0, voting=None):
        place = {"deck": self.deck["id"], "slide": slide, "beat": beat, "voting": voting}
        return self.control("PUT", place)[1]


class Phone(Client):
    def __init__(self, link):
        super().__init__(link)
        self.path = urlsplit(link).path
        self.send("GET", self.path)

    def news(self, since=0):
        return self.send("GET", f"{self.path}/news?since={since}")[1]

    def vote(self, answer, ticket=None):
        ballot = {"ticket": ticket or self.news()["ticket"], "answer": answer}
        return self.send("POST", f"{self.path}/vote", ballot)
