import numpy as np
import pytest

from firmware_sim.material import road_noise, speak
from pygrapheme import Endpointing, GraphemeError
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.native import ffi, lib
from tests.conftest import names_of


def on_the_road(pcm, snr=10):
    return Condition(road_noise(), snr, endpointer=True).apply(pcm, 0)


@pytest.mark.parametrize("snr", [40, 10])
@pytest.mark.parametrize("town", ["Stuttgart", "Hannover", "Flensburg", "Chemnitz"])
def test_it_finds_the_first_and_the_last_sound(towns, town, snr):
    pcm = speak(town)
    stream = towns.stream(endpointing=Endpointing())
    stream.feed(on_the_road(pcm, snr))
    assert stream.done
    found = stream.finish()
    assert names_of(found)[0] == names_of(towns.recognize(on_the_road(pcm, snr), 16_000))[0]
    assert town in names_of(found)
    assert found.start == pytest.approx(0.5, abs=0.2)
    assert found.end == pytest.approx(0.5 + len(pcm) / 16_000, abs=0.25)


def test_it_survives_a_pause_inside_a_name(towns):
    pcm = np.concatenate([speak("Frankfurt"), np.zeros(5600, np.int16), speak("am Main")])
    (found,) = towns.listen([on_the_road(pcm)])
    assert names_of(found)[0] == "Frankfurt am Main"
    assert found.end > 0.3 + len(pcm) / 16_000


@pytest.mark.parametrize("pcm", [road_noise(), np.zeros(160_000, np.int16)], ids=["road", "zero"])
def test_it_gives_up_without_speech(towns, pcm):
    stream = towns.stream(endpointing=Endpointing(wait=2))
    stream.feed(pcm[:30_000])
    assert not stream.done
    stream.feed(pcm[30_000:34_000])
    assert stream.done
    assert stream.finish().results == []
    with pytest.raises(GraphemeError, match="restart"):
        stream.feed(pcm)


def test_a_stream_that_ends_just_after_a_restart_gives_no_name(towns):
    for size in range(400, 4000, 200):
        assert list(towns.listen([road_noise()[size : 2 * size]])) == []


def test_it_cuts_off_endless_speech(towns):
    stream = towns.stream(endpointing=Endpointing(longest=2))
    stream.feed(np.tile(speak("Wolfenbüttel"), 5))
    assert lib.gr_progress_of(stream.handle).phase == lib.GR_CUT_OFF
    assert stream.finish().results


def test_a_long_stream_drifts_in_neither_names_nor_times(towns):
    period = np.concatenate([on_the_road(speak(town)) for town in ("Kassel", "Hannover")])
    period = period[: len(period) // 960 * 960]
    found = list(towns.listen(period for _ in range(150)))
    assert [names_of(utterance)[0] for utterance in found] == ["Kassel", "Hannover"] * 150
    starts = [first.start - index * len(period) / 16_000 for index, first in enumerate(found[::2])]
    assert np.median(starts[-20:]) == pytest.approx(np.median(starts[:20]), abs=0.06)


def test_dropped_blocks_are_bridged(towns):
    pcm, stream = speak("Mönchengladbach"), towns.stream()
    for index, block in enumerate(np.split(pcm, range(160, len(pcm), 160))):
        stream.report_dropped(0.01) if index % 20 in (8, 9) else stream.feed(block)
    assert names_of(stream.finish())[0] == "Mönchengladbach"
    progress = lib.gr_progress_of(stream.handle)
    assert progress.dropped_ms >= 80
    assert progress.elapsed_ms == pytest.approx(len(pcm) / 16, abs=45)


def test_cancel_and_calls_out_of_order(towns):
    stream = towns.stream()
    stream.feed(speak("Kassel"))
    assert lib.gr_set_sample_rate(stream.handle, 8000) == lib.GR_ERROR_ORDER
    lib.gr_cancel(stream.handle)
    assert stream.partial().results == []
    assert lib.gr_feed(stream.handle, ffi.new("int16_t[9]"), 9, ffi.NULL) == lib.GR_ERROR_ORDER
    assert lib.gr_finish(stream.handle) == lib.GR_ERROR_ORDER
    assert lib.gr_set_sample_rate(stream.handle, 44_100) == lib.GR_ERROR_ARGUMENT
    stream.restart()
    stream.feed(speak("Hannover"))
    assert stream.finish() == towns.recognize(speak("Hannover"), 16_000)


def test_the_endpointer_costs_at_most_a_point_on_real_speech(corpus):
    from pygrapheme import Recognizer
    from pygrapheme.evaluation.accuracy import Accuracy, run_trials
    from pygrapheme.manifest import read_manifest

    recognizer = Recognizer(corpus / "de" / "dev-names.txt")
    records = read_manifest(corpus / "de" / "dev.tsv")
    for noise in (None, road_noise()):
        direct, endpointed = (
            Accuracy.of(run_trials(recognizer, records, Condition(noise, 10, endpointer=used)))
            for used in (False, True)
        )
        assert endpointed.top1.percent >= direct.top1.percent - 1
