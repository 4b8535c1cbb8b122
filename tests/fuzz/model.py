from tests.conftest import ROOT
from tests.fuzz import tiny_model


def seeds():
    return [tiny_model(), (ROOT / "tests" / "data" / "version-1.model").read_bytes()]
