from types import SimpleNamespace

import pytest

from s3vm_ref.cli.main import main
from s3vm_ref.tables.documents.reading import read_document
from s3vm_ref.tables.file_options import Options


@pytest.fixture
def cli(capsysbinary, tmp_path, monkeypatch):
    """Run a command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*argv):
        status = main([str(argument) for argument in argv])
        out, err = capsysbinary.readouterr()
        return SimpleNamespace(
            status=status, raw=out, out=out.decode("utf-8-sig"), err=err.decode()
        )

    return run


@pytest.fixture
def label(cli, tmp_path):
    """Run `label` on a file with this text or these bytes."""

    def run(content, *flags):
        (tmp_path / "in.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return cli("label", "in.csv", *flags)

    return run


@pytest.fixture
def document(tmp_path):
    """Read a file with this text or these bytes."""

    def read(content, **options):
        (tmp_path / "in.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_document(tmp_path / "in.csv", Options(**options))

    return read


@pytest.fixture
def examples(document):
    """The labels and the unscaled features of a file with this text or these bytes."""
    return lambda content, **options: document(content, **options).examples("none")
