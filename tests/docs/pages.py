"""The manual's pages, split into prose and fenced blocks."""
import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^ *```(.*)\n((?:.*\n)*?) *```$", re.M)


class Block(NamedTuple):
    language: str
    section: str
    line: int
    code: str


class Page:
    def __init__(self, path):
        self.path = path
        self.name = path.stem
        text = path.read_text(encoding="utf-8")
        self.prose = FENCE.sub("", text)
        self.blocks = [Block(found[1], re.findall(r"^##? (.*)", text[:found.start()], re.M)[-1],
                             text.count("\n", 0, found.start(2)) + 1, found[2]) for found in FENCE.finditer(text)]


PAGES = {path: Page(path) for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def page(name):
    return next(each for each in PAGES.values() if each.name == name)


def files(*folders):
    """The path and text of each file under these folders of the project."""
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file())
    return [(path, path.read_text(encoding="utf-8", errors="replace")) for path in paths]
