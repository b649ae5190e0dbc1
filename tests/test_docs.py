"""Every example in the README and the manual runs, and every link leads somewhere."""

import json
import re
import runpy
import shlex
from pathlib import Path

import click
import pytest

from rollsim.cli import commands
from rollsim.coach.lookup import read_history
from rollsim.inputs.documents import read_document
from rollsim.plugins.registry import all_templates, find_game, game_names
from rollsim.workflows.loading import load_experiment
from tests.running import experiment_file, rows_of

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LESSONS = sorted(ROOT.glob("docs/lessons/*.md"))


def examples(language):
    return [
        pytest.param(text, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, text in enumerate(
            re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M), 1
        )
    ]


@pytest.mark.parametrize("text", examples("yaml"))
def test_yaml_examples(cli, no_pictures, text):
    for template in "game", "bears-policy" if "rolling-bears" in text else "policy", "map":
        for name, source in all_templates()[template].files.items():
            Path(name).write_bytes(source.read_bytes())
    Path("example.yaml").write_text(text, "utf-8")
    if re.search("^policies:", text, re.M):
        assert load_experiment("example.yaml", equip=False).cells
        cli("run", "example.yaml", "--games", "20", "--out", "out")
        assert rows_of("out")
    elif not read_history(read_document(Path("example.yaml"))).is_over:
        assert json.loads(cli("advise", "example.yaml", "--json").stdout)["moves"]


@pytest.mark.parametrize("text", examples("python"))
def test_python_examples(cli, no_pictures, text):
    if "rollsim.simulate(" in text:
        exec(text, {})
        return
    if "rollsim.run(" in text:
        exec(text, {})
    elif "GameSpec(" in text:
        Path("example.py").write_text(text, "utf-8")
        cli("run", experiment_file(game="example.py", policies=["random", "search"], games=20))
    elif "check_game" in text:
        cli("init", "game")
        exec(text + "test_pig()", {})
        return
    elif "decision" in text:
        cli("init", "game")
        Path("example.py").write_text(text, "utf-8")
        cli("run", experiment_file(game="pig.py", policies="example.py"))
    else:
        Path("example.py").write_text(text, "utf-8")
        bears = {"game": "rolling-bears", "rules": {"variant": "hollandica"}}
        cli("run", experiment_file(policies="example.py", **bears if ".bears" in text else {}))
    assert list(Path().glob("reports/*/summary.csv"))


def test_shell_examples_use_real_commands_and_options():
    lines = [line for each in examples("sh") for line in each.values[0].splitlines()]
    calls = [shlex.split(line, comments=True) for line in lines if line.startswith("rollsim ")]
    assert calls
    for _, name, *arguments in calls:
        commands.get_command(click.Context(commands), name).make_context(name, arguments)


@pytest.mark.parametrize("file", sorted(ROOT.glob("experiments/*.yaml")), ids=lambda f: f.stem)
def test_shipped_experiments_load(file):
    assert load_experiment(file).name == file.stem


@pytest.mark.parametrize(
    "file", sorted(ROOT.glob("examples/*/*.yaml")), ids=lambda f: f.parent.name
)
def test_the_example_games_experiments_load(file):
    assert load_experiment(file).name == file.parent.name


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda page: page.stem)
def test_a_lesson_gives_what_it_shows(cli, no_pictures, capsys, lesson):
    page, printed, names = lesson.read_text("utf-8"), "", {}
    shown = [quote.replace("> ", "") for quote in re.findall(r"(?:^> .*\n)+", page, re.M)]
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page, re.S | re.M):
        if language == "yaml":
            Path(text.split()[1]).write_text(text, "utf-8")
        elif language == "diff":
            old, new = (re.sub(r"(?m)^.", "", t) for t in (re.sub(r"(?m)^\+.*\n", "", text), text))
            game = Path("pig.py")
            game.write_text(game.read_text("utf-8").replace(old, new), "utf-8")
        elif language == "sh":
            printed += cli(*shlex.split(text)[1:]).stdout
        elif language == "python":
            exec(text, names)
            printed += capsys.readouterr().out
        elif language == "text":
            shown.append(text)
    assert shown
    for passage in shown:
        assert " ".join(passage.split()) in " ".join(printed.split())


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    published = ROOT.glob("reports/published/*/report.md")
    broken = []
    for page in [*PAGES, *LESSONS, ROOT / "CHANGELOG.md", *published]:
        for file, anchor in re.findall(
            r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")
        ):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors_in(target)):
                broken.append(f"{page.name} links to {file}#{anchor}")
    assert broken == []


def test_every_option_and_parameter_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    for game in map(find_game, game_names()):
        parameters = [option for policy in game.policies for option in game.params_of(policy)]
        assert not [
            o.name for o in (*game.rulebook.options, *parameters) if f"`{o.name}`" not in manual
        ]


def test_the_generated_tables_are_up_to_date():
    up_to_date = runpy.run_path(str(ROOT / "docs/generate.py"))["up_to_date"]
    for page in PAGES:
        text = page.read_text("utf-8")
        assert text == up_to_date(text), f"Run 'make docs' to mend {page.name}."
    page = (ROOT / "docs/facts.md").read_text("utf-8")
    assert up_to_date(page.replace("the round, from 1", "the round")) == page
    facts = [fact for name in game_names() for fact in find_game(name).facts.values()]
    assert [fact.name for fact in facts if f"| `{fact.name}` | {fact.about} |" not in page] == []
