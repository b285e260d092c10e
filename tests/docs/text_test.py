"""Holds the manual's prose to the project: its links, the names that it uses, and what is made from the source."""
import functools
import re
import subprocess
import sys
import unittest

from pages import PAGES, ROOT, files, page

LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")


@functools.cache
def anchors(target):
    """Those that GitHub makes from headings, and those that are written out."""
    names = re.findall(r'(?:^#+ |<a id=")([^"\n]*)', target.prose, re.M)
    return {re.sub(r"[^\w\- ]", "", name).lower().replace(" ", "-") for name in names}


def variables_read(path, code):
    """A name is a literal, or an element of an array of literals, there or in the table of drivers. The system's layer
    passes on its `name`."""
    for argument in re.findall(r"(?:os_variable(?:_is_\w+)?\(|getenv\(|GetEnvironmentVariableW, )([^)]*)\)", code):
        element = re.fullmatch(r"(\w+)\[\w+\]", argument)
        if element:
            both = code + (ROOT / "src/driver/quirks.c").read_text()
            argument = re.search(rf"\b{element[1]}\[\] = \{{(.*?)\}}", both, re.S)[1]
        names = re.findall(r'"(\w+)"', argument)
        if not names and not path.name.startswith("os"):
            raise AssertionError(f"{path}: cannot tell which variable {argument} is")
        yield from names


class Text(unittest.TestCase):
    maxDiff = None

    def test_links_lead_somewhere(self):
        for each in PAGES.values():
            for path, anchor in LINK.findall(each.prose):
                target = (each.path.parent / path).resolve() if path else each.path
                with self.subTest(page=each.name, link=f"{path}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(PAGES[target]))

    def test_the_readme_lists_every_page(self):
        readme = page("README")
        table = readme.prose.split("## Documentation")[1]
        listed = {ROOT / path for path, _ in LINK.findall(table)}
        self.assertEqual(set(PAGES) - listed, {readme.path})

    def test_names_in_prose_exist(self):
        name = re.compile(r"\b(?<!-)(?:oclet|OCLET)_\w*[^\W_]\b(?!\.\w)")
        sources = [text for path, text in files("include", "src", "tools", "cmake", "scripts", "tests", "starter")
                   if path.parent.name != "docs"]
        known = set(name.findall("\n".join([*sources, (ROOT / "CMakeLists.txt").read_text()])))
        known |= {"oclet_static"}  # CMake puts it together
        unknown = {(each.name, used) for each in PAGES.values() for used in name.findall(each.prose)
                   if used not in known}
        self.assertEqual(unknown, set())

    def test_the_table_has_the_variables_that_are_read(self):
        first_cells = re.findall(r"^\| ([^|]*) \|", page("environment").prose, re.M)
        listed = re.findall(r"`(\w+)`", "".join(first_cells))
        read = {name for path, code in files("src", "tools") if path.suffix in (".c", ".cpp")
                for name in variables_read(path, code)}
        self.assertCountEqual(listed, read)

    def test_the_reference_is_current(self):
        made = subprocess.run([sys.executable, ROOT / "scripts/make-reference.py", "-"], stdout=subprocess.PIPE,
                              check=True).stdout
        self.assertTrue(made == page("reference").path.read_bytes(), "run `make reference`")

    def test_the_reference_has_every_function(self):
        headers = "\n".join(code for _, code in files("include"))
        declared = set(re.findall(r"^OCLET_API[^;]*?(oclet_\w*[a-z0-9])\(", headers, re.M))
        self.assertIn("oclet_read", declared)
        self.assertEqual(declared - anchors(page("reference")), set())


if __name__ == "__main__":
    unittest.main()
