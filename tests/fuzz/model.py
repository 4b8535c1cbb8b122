from tests.conftest import ROOT
from tests.fuzz import tiny_model
from tests.tiny_classic import tiny_classic_model


def seeds():
    return [
        tiny_model(),
        tiny_classic_model(),
        (ROOT / "tests" / "data" / "version-1.model").read_bytes(),
    ]
