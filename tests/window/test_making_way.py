import threading
from types import SimpleNamespace

import pytest

from engine import progress


@pytest.mark.parametrize("name", ["Data", "Results", "Export"])
def test_an_appraisal_rests_while_a_view_opens_and_then_goes_on(name, app, monkeypatch):
    rests, results, opened = [], [], threading.Event()
    clock = SimpleNamespace(monotonic=lambda: 1 + sum(rests), sleep=rests.append)
    monkeypatch.setattr(progress, "time", clock)

    def appraisal():
        opened.wait(60)
        progress.report()
        progress.report()
        return "finished"

    app.document.appraise("slow", appraisal, results.append)
    app.action(name).trigger()
    opened.set()
    app.settle()
    assert sum(rests) == pytest.approx(0.2)
    assert results == ["finished"]


def test_the_tree_is_fitted_to_its_new_room_only_after_the_turn_to_data(app, qtbot):
    app.press("Finish")
    app.action("Data").trigger()
    assert app.document.idle
    with qtbot.waitSignal(app.canvas.arranged):
        app.settle()
