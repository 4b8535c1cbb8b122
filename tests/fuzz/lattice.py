from firmware_sim.material import speak
from pygrapheme import Lattice, Recognizer
from tests.conftest import ROOT


def seeds():
    recognizer = Recognizer(["Ulm"], method=Lattice(alternatives=3))
    released = (ROOT / "tests" / "data" / "version-1.lattice").read_bytes()
    return [recognizer.recognize(speak("Ulm"), 16_000).lattice, released]
