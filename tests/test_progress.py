import threading

from pygrapheme import progress


def test_only_long_work_shows_its_time(monkeypatch, capsys):
    with progress.timed("Compiling"):
        pass
    assert capsys.readouterr().err == ""
    shown, lines = threading.Event(), []
    monkeypatch.setattr(progress, "_LOG_SECONDS", 0.01)
    monkeypatch.setattr("builtins.print", lambda line, **_: (lines.append(line), shown.set()))
    with progress.timed("Compiling"):
        assert shown.wait(60)
    assert lines[0].startswith("Compiling: ")


def test_a_note_cannot_steer_the_terminal(capsys):
    progress.note("Left out \x1b[2J.wav")
    assert capsys.readouterr().err == "Left out \\x1b[2J.wav\n"
