"""The head unit under QEMU gives the desktop's names and scores, bit for bit."""

import numpy as np
import soxr

from firmware_sim import material
from firmware_sim.emulator import audio, event, phonebook, run, spoken
from firmware_sim.material import road_noise, speak
from pygrapheme import Endpointing, NameList, Recognizer
from pygrapheme.audio import read_audio
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.manifest import read_manifest


def desktop(recognizer, pcm, push_to_talk=False, rate=16_000, **options):
    stream = recognizer.stream(rate, None if push_to_talk else Endpointing(), **options)
    stream.feed(pcm)
    return as_shown(stream.finish())


def as_shown(found):
    names = [(r.list_index, r.id, r.cost, r.probability * 2**15, r.name) for r in found.results]
    return [*names, found.confidence * 2**15]


def shown(target, events):
    return [
        [*utterance.names, utterance.confidence_q15] for utterance in run(target, events).utterances
    ]


def test_synthetic_clips(target, towns):
    square = np.where(np.arange(8000) // 20 % 2, 32767, -32768).astype(np.int16)
    noisy = [
        Condition(road_noise(), snr, endpointer=True).apply(speak(town), 0)
        for town, snr in [("Frankfurt am Main", 30), ("Köln", 10), ("Neustadt", 0)]
    ]
    cases = [(pcm, False) for pcm in noisy] + [(speak("Bad Tölz"), True), (square, True)]
    expected = [desktop(towns, *case) for case in cases]
    assert min(map(len, expected)) > 1
    assert shown(target, b"".join(spoken(*case) for case in cases)) == expected


def test_rates_cancel_and_dropped_audio(target, towns):
    pcm = speak("Hannover")
    events, expected = event("P") + audio(speak("Ulm")) + event("C"), []
    for rate in (8000, 48_000, 16_000):
        resampled = soxr.resample(pcm, 16_000, rate)
        events += event("S", rate) + spoken(resampled, True, rate)
        expected.append(desktop(towns, resampled, True, rate))
    stream = towns.stream()
    stream.feed(pcm[:3200])
    stream.report_dropped(0.02)
    stream.feed(pcm[3520:])
    events += event("P") + audio(pcm[:3200]) + event("D", 320) + audio(pcm[3520:]) + event("R")
    assert shown(target, events) == [*expected, as_shown(stream.finish())]


def test_a_phonebook_built_on_the_device_and_a_group(target, towns):
    contacts = [*material.contacts(300), "Dr. Müller, Anna", "Çelik 2", "MUELLER STR."]
    both = Recognizer([towns.lists[0], NameList(contacts)])
    anna, town = speak("Anna Doktor Müller"), speak("Neustadt")
    group = event("G", towns.lists[0].find_group("Sachsen"))
    found = shown(target, phonebook(contacts) + spoken(anna, True) + group + spoken(town, True))
    assert found == [desktop(both, anna, True), desktop(both, town, True, group="Sachsen")]
    assert found[0][0][-1] == "Dr. Müller, Anna"


def test_real_clips(target, corpus):
    names = NameList(corpus / "de" / "dev-names.txt")
    clips = [read_audio(record.path) for record in read_manifest(corpus / "de" / "dev.tsv")[::20]]
    events = event("M", names.image) + b"".join(spoken(pcm, True) for pcm in clips)
    assert shown(target, events) == [desktop(Recognizer(names), pcm, True) for pcm in clips]
