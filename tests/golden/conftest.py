import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from support.transcript import Transcript


class TextFile(SingleFileSnapshotExtension):
    _write_mode = WriteMode.TEXT
    file_extension = "txt"


@pytest.fixture
def golden(snapshot):
    """It equals the text of the test's golden file, which `./dev golden` writes."""
    return snapshot.use_extension(TextFile)


@pytest.fixture
def transcript(linux):
    return Transcript(linux)
