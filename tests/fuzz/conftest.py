import pytest

from tests.fuzz.readers import Readers


@pytest.fixture
def readers(tmp_path):
    return Readers(tmp_path)
