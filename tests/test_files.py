import os
import stat

import pytest

from pygrapheme import GraphemeError
from pygrapheme.files import write_atomically


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "a").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(GraphemeError, match="No space left"):
        write_atomically(tmp_path / "a", b"new")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a", b"old")]


def test_a_link_and_its_targets_permissions_stay(tmp_path):
    link, target = tmp_path / "link", tmp_path / ("a" * 250)
    target.touch(0o600)
    link.symlink_to(target)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (target.read_bytes(), stat.S_IMODE(target.stat().st_mode)) == (b"new", 0o600)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(tmp_path / "pipe", b"new")
    assert (os.read(reader, 10), (tmp_path / "pipe").is_fifo()) == (b"new", True)
    os.close(reader)


def test_a_folder_is_an_error(tmp_path):
    with pytest.raises(GraphemeError, match="directory"):
        write_atomically(tmp_path, b"new")
