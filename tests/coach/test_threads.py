import pytest

from rollsim.system.threads import ThreadPool


@pytest.mark.parametrize(
    ("command", "template"),
    [("advise", "position"), ("review", "record"), ("review", "bears-record")],
)
def test_one_thread_gives_the_same_answer(cli, here, monkeypatch, command, template):
    cli("init", template)
    (file,) = here.iterdir()
    usual, sizes, start = cli(command, file, "--json").stdout, set(), ThreadPool.__init__

    def noting_size(pool, size=None):
        sizes.add(size)
        start(pool, size)

    monkeypatch.setattr(ThreadPool, "__init__", noting_size)
    assert cli(command, file, "--json", "--threads", 1).stdout == usual
    assert sizes == {1}
