from vault_core.state import problems
from vault_features.wiring import core


def test_a_report_on_the_settings_ends_when_their_link_goes_back_to_the_good_file(here, machine):
    machine.config.parent.mkdir(parents=True)
    (machine.home / "good").write_text("hints = false\n")
    (machine.home / "bad").write_text("hints = maybe\n")
    for name in ("good", "bad", "good", "bad", "missing"):
        machine.config.unlink(missing_ok=True)
        machine.config.symlink_to(machine.home / name)
        core.work_in_background()
        assert bool(problems.about("config")) == (name == "bad")
