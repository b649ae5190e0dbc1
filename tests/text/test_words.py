import pytest

from rollsim.text.words import counted, listed, match, printable, quote, shell_command, suggest


@pytest.mark.parametrize(
    "typed", ["color_changes", "Colour Changes", "COLOR-CHANGES", "color–changes", "ｃolorchanges"]
)
def test_case_separators_and_spelling_do_not_matter(typed):
    assert match(typed, ["guards", "color_changes"]) == "color_changes"


def test_an_exact_match_wins_and_a_near_one_is_none():
    assert match("a_b", ["ab", "a_b"]) == "a_b"
    assert match("gray", ["grey"]) == "grey"
    assert match("guard", ["guards"]) is None


def test_a_suggestion_names_the_nearest_word_and_the_others_if_few():
    assert (
        suggest("gaurds", ["dupes", "guards"])
        == "Did you mean 'guards'? Valid here: dupes, guards."
    )
    assert suggest("zzz", ["dupes"]) == "Valid here: dupes."
    assert suggest("zzz", map(str, range(50))) == ""


def test_control_characters_become_visible_and_long_quotes_are_cut():
    assert printable("a\x1b[0m\r\x9b\né") == "a\\x1b[0m\\r\\x9b\né"
    assert quote("a" * 1000) == "'" + "a" * 80 + "...'"


def test_lists_read_as_sentences():
    assert [listed("abc"[:count]) for count in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert listed("ab", "or") == "a or b"


@pytest.mark.parametrize(
    ("count", "noun", "expected"),
    [
        (1, "policy", "1 policy"),
        (2, "policy", "2 policies"),
        (0, "X", "0 Xs"),
        (2, "day", "2 days"),
        (2, "loss", "2 losses"),
        (2000, "game", "2,000 games"),
    ],
)
def test_counted_nouns(count, noun, expected):
    assert counted(count, noun) == expected


@pytest.mark.parametrize(
    ("platform", "argument", "typed"),
    [
        ("linux", "a.yaml", "a.yaml"),
        ("linux", "my $x.yaml", "'my $x.yaml'"),
        ("win32", 20, "20"),
        ("win32", "C:\\runs\\Jürgen.yaml", "C:\\runs\\Jürgen.yaml"),
        ("win32", "Bob's runs\\a.yaml", '"Bob\'s runs\\a.yaml"'),
        ("win32", "R&D(2);50%.yaml", '"R&D(2);50%.yaml"'),
        ("win32", "my runs\\", '"my runs\\\\"'),
        ("win32", "", '""'),
        ("win32", "Bob's $x.yaml", "'Bob''s $x.yaml'"),
        ("win32", "%PATH%.yaml", "'%PATH%.yaml'"),
    ],
)
def test_a_command_is_quoted_for_the_users_system(monkeypatch, platform, argument, typed):
    monkeypatch.setattr("sys.platform", platform)
    assert shell_command("rollsim", "run", argument) == f"rollsim run {typed}"
