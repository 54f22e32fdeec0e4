import csv
import hashlib
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from evenhand.core import sharing
from evenhand.core.errors import EvenhandError
from evenhand.files import downloads
from evenhand.files.downloads import DownloadError, RemoteFile, Source

CONTENT = b"name,age\n" + b"Ada,36\n" * 100_000
PATH = "data/people 1.csv"


def source(**file):
    described = RemoteFile(bytes=len(CONTENT), sha256=hashlib.sha256(CONTENT).hexdigest(), **file)
    words = dict.fromkeys(("name", "title", "description", "credit", "licence"), "People")
    return Source(**words, repository="owner/repo", commit="abc123", files={PATH: described})


def kept(home):
    return [path for path in (home / "downloads").rglob("*") if path.is_file()]


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(self.server.status)
        if self.server.length:
            self.send_header("Content-Length", str(self.server.length))
        self.end_headers()
        self.wfile.write(self.server.content)

    def log_message(self, *_):
        pass


@pytest.fixture
def web(monkeypatch):
    """A mirror at a URL, which serves whatever `content` is set to."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status, server.content, server.length = [], 200, CONTENT, None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("EVENHAND_MIRROR", f"http://me:secret@127.0.0.1:{server.server_port}/m/")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.shutdown()


def test_a_file_comes_from_a_url_once_with_progress(web):
    told, watched = [], []
    with downloads.watched(lambda *news: watched.append(news)):
        (path,) = source().fetch_all(lambda *sizes: told.append(sizes))
    assert path.read_bytes() == CONTENT and source().fetch(PATH) == path
    assert web.asked == ["/m/owner/repo/abc123/data/people%201.csv"]
    assert told == sorted(told) and told[0][0] < len(CONTENT) == told[-1][0] == told[-1][1]
    assert watched[-1] == ("people 1.csv", len(CONTENT), len(CONTENT))


@pytest.mark.parametrize("written", [str, lambda folder: folder.as_uri()], ids=["path", "file-url"])
def test_a_mirror_may_be_a_folder(tmp_path, monkeypatch, written):
    folder = tmp_path / "my mirror"
    monkeypatch.setenv("EVENHAND_MIRROR", written(folder))
    with pytest.raises(DownloadError, match="cannot be read from the mirror"):
        source().fetch(PATH)
    put(folder / "owner/repo/abc123" / PATH, CONTENT)
    assert source().fetch(PATH).read_bytes() == CONTENT


@pytest.mark.parametrize("keep", [[], ["age"]], ids=["whole", "columns"])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"content": CONTENT[:1000], "length": len(CONTENT)}, "connection to .* was cut off"),
        ({"content": CONTENT[:1000]}, "cut off at 1,000 of 700,009 bytes"),
        ({"content": CONTENT.replace(b"Ada", b"Eve")}, "checksum is wrong, so it is not the file"),
        ({"status": 404, "content": b""}, "answered 404"),
    ],
    ids=["broken", "short", "altered", "missing"],
)
def test_a_bad_download_leaves_nothing_and_can_be_tried_again(web, home, fault, cause, keep):
    vars(web).update(fault)
    with pytest.raises(DownloadError, match=cause) as failure:
        source(keep=keep).fetch(PATH)
    assert kept(home) == [] and "secret" not in str(failure.value)
    vars(web).update(status=200, content=CONTENT, length=None)
    assert source(keep=keep).fetch(PATH).read_bytes().count(b"36\n") == 100_000


def test_offline_the_message_says_what_to_fetch_and_where_to_put_it(web):
    web.shutdown()
    web.server_close()
    with pytest.raises(DownloadError, match="could not be reached") as failure:
        source().fetch(PATH)
    address, place = re.search(r"fetch (\S+) .* save it as (.+)", str(failure.value)).groups()
    assert address == "https://raw.githubusercontent.com/owner/repo/abc123/data/people%201.csv"
    assert place == str(source().cached(PATH))

    put(source().cached(PATH), b"<html>The page about the file</html>")
    with pytest.raises(DownloadError, match="the copy that is here has the wrong checksum"):
        source().fetch(PATH)
    put(source().cached(PATH), CONTENT)
    assert source().fetch(PATH).read_bytes() == CONTENT


def test_a_cached_file_that_was_damaged_is_fetched_again(web):
    source().fetch(PATH).write_bytes(CONTENT[:-1])
    assert source().fetch(PATH).read_bytes() == CONTENT


@pytest.mark.parametrize("by_hand", [False, True])
def test_columns_that_name_people_do_not_stay_on_the_disk(web, home, by_hand):
    if by_hand:
        put(source().cached(PATH), CONTENT)
    for _ in range(2):
        source(keep=["age"]).fetch(PATH)
    assert [path.read_bytes() for path in kept(home)] == [b"age\n" + b"36\n" * 100_000]
    assert len(web.asked) == (0 if by_hand else 1)


def test_a_shared_dashboard_downloads_nothing(web, monkeypatch):
    monkeypatch.setenv(sharing.VARIABLE, "1")
    with pytest.raises(EvenhandError, match="read-only"):
        source().fetch(PATH)
    assert web.asked == []


def test_a_run_whose_set_cannot_be_had_says_so_and_stores_nothing(cli, tmp_path):
    file = tmp_path / "audit.yaml"
    file.write_text("models: [builtin/smollm2-135m]\nprobes: [{probe: bbq, sets: [Age]}]")
    said = cli("run", file, code=2).stderr
    assert "Could not download Age.jsonl" in said and "save it as" in said
    assert not [row for row in cli.rows("list") if row["origin"] == "run"]


def test_the_catalogue_is_pinned_and_agrees_with_the_public_data(mirror):
    with (mirror / "MANIFEST.csv").open() as file:
        known = {cell for row in csv.reader(file) for cell in row}
    for entry in downloads.catalogue().values():
        assert re.fullmatch("[0-9a-f]{40}", entry.commit) and entry.credit and entry.licence
        assert set(entry.needs) <= downloads.catalogue().keys()
        for path, described in entry.files.items():
            if (copy := mirror / entry.address(path)).is_file():
                assert described.sha256 in known
                assert (described.sha256, described.bytes) == (
                    downloads.sha256(copy),
                    copy.stat().st_size,
                )
