"""Every `console` and `python` block of the manual runs, page by page, from an empty folder."""

import re
import shlex
from pathlib import Path

import pytest

from scenarios.cli.app import main

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", ROOT / "CONTRIBUTING.md", *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"(?:^<!-- file: (\S+) -->\n+)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name(page):
    return str(page.relative_to(ROOT))


def commands(block):
    return [line[2:] for line in block.replace("\\\n", " ").splitlines() if line.startswith("$ ")]


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


RUNNABLE = [
    page for page in PAGES if page.exists() and any(kind in ("console", "python") for _, kind, _ in blocks(page))
]


@pytest.mark.parametrize("page", RUNNABLE, ids=name)
def test_the_commands_and_snippets_of_a_page_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    variables = {"__name__": "__main__"}
    for file, kind, text in blocks(page):
        if file:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_text(text, encoding="utf-8")
        elif kind == "python":
            exec(compile(text, name(page), "exec"), variables)
        elif kind == "console":
            for command in commands(text):
                program, *arguments = shlex.split(command, comments=True)
                assert program == "warroom", command
                with pytest.raises(SystemExit) as ended:
                    main(arguments)
                printed = capsys.readouterr()
                assert ended.value.code == 0, f"{command}\n{printed.err}"
                assert printed.out.strip(), command


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_links_of_a_page_lead_somewhere(page):
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    targets = [link.partition("#")[0] for link in re.findall(r"\]\(([^)\s]+)\)", text) if "://" not in link]
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", RUNNABLE, ids=name)
def test_the_snippets_of_a_page_import_only_the_public_modules(page):
    code = "\n".join(text for _, kind, text in blocks(page) if kind == "python")
    imported = re.findall(r"^\s*(?:from|import) ((?:simulator|scenarios)\b[\w.]*)", code, re.MULTILINE)
    assert set(imported) <= {"scenarios.api"}
