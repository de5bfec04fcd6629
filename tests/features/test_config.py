import pytest

from vault_core.base.errors import VaultlineError
from vault_features import config


def load(machine, text):
    machine.config.parent.mkdir(parents=True)
    machine.config.write_bytes(text.encode())
    return config.load()


def test_nothing_costs_tokens_by_default():
    assert not config.load().polish


def test_a_file_as_people_save_it_is_read(machine):
    assert load(machine, "\ufeffPolish-Daily-Limit = 3\r\n").polish_daily_limit == 3


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("polsh = true", "unknown key polsh"),
        ("polish_daily_limit = -1", "polish_daily_limit"),
        ("\npolish", "line 2"),
    ],
)
def test_errors_name_the_key_or_line(machine, text, named):
    with pytest.raises(VaultlineError, match=named):
        load(machine, text)


def test_saving_keeps_comments_spelling_line_ends_and_a_link(machine):
    real = machine.home / "dotfiles.toml"
    real.write_bytes("\ufeff# Mine\r\nPolish = false  # for now\r\nnative_memory = false".encode())
    machine.config.parent.mkdir(parents=True)
    machine.config.symlink_to(real)
    config.save({"polish": True, "polish_daily_limit": 50})
    assert real.read_bytes() == (
        b"# Mine\r\nPolish = true  # for now\r\nnative_memory = false\r\npolish_daily_limit = 50\r\n"
    )
