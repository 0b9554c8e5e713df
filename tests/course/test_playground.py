"""The playground's steps are the textbook's, and each control changes its picture."""

from itertools import pairwise

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal

from s3vm_ref.course.playground import Playground, views
from s3vm_ref.course.playground.scenes import DATA, Scene, draw_labeled
from s3vm_ref.course.playground.steps import lloyd_steps, tsvm_steps
from s3vm_ref.textbook import predict
from s3vm_ref.textbook.kmeans import kmeans, random_centres
from s3vm_ref.textbook.tsvm import balance, tsvm


def scene_of(data, **settings):
    return Scene(data, tuple(draw_labeled(data, 2, 2, draw=5)), **settings)


def test_tsvms_steps_end_where_the_textbook_does_and_each_switch_goes_downhill():
    scene = scene_of("two strips")
    steps = tsvm_steps(scene)
    assigned, _, b = tsvm(scene.K, scene.y, scene.C, *balance(scene.y, 56, scene.C))
    assert_array_equal(steps[-1].solution.y[4:], assigned)
    assert_allclose(steps[-1].solution.bias, b, atol=1e-5)
    switches = [(before, after) for before, after in pairwise(steps) if before.pair]
    assert len(switches) > 3
    for before, after in switches:
        assert set(np.flatnonzero(before.solution.y != after.solution.y) - 4) == set(before.pair)
        assert after.solution.primal < before.solution.primal


@pytest.mark.parametrize("data", DATA)
def test_lloyds_steps_go_downhill_to_the_textbooks_clusters(data):
    scene = scene_of(data, k=4)
    steps = lloyd_steps(scene)
    assert np.all(np.diff([step.spread for step in steps]) <= 0)
    assert_array_equal(steps[-1].clusters, kmeans(scene.X, random_centres(scene.X, 4, 0)))


def test_the_titles_count_the_textbooks_errors_and_the_bars_of_B_add_up_to_the_vote():
    scene, figure = scene_of("two strips"), Figure()
    views.methods(figure, scene)
    panels = {ax.get_label(): ax for ax in figure.axes}
    for method in ("svm", "s3vm-us"):
        errors = np.sum(predict(scene.X[:4], scene.y, scene.X[4:], method) != scene.hidden)
        assert panels[method].get_title().endswith(f": {errors} wrong")
    bars = [bar.get_height() for bar in panels["vote"].containers[0]]
    vote = sum(bar for bar in bars if abs(bar) >= 6)
    assert panels["vote"].get_title() == f"vote {vote:+d}: TSVM gets B"


def test_each_control_changes_the_picture():
    playground = Playground()
    settings, pictures = playground.settings, [playground.picture.value]
    changes = [
        (settings["epsilon"], 1.0),
        (settings["eta"], 1.0),
        (playground.view, "TSVM's switches"),
        (playground.step, 99),
        (settings["C"], 0.1),
        (settings["relative_width"], 0.125),
        (playground.view, "Lloyd's steps"),
        (settings["k"], 8),
        (settings["seed"], 1),
        (playground.view, "the merges"),
        (playground.data, "overlapping clouds"),
        (playground.positives, 10),
        (playground.draw, 0),
        (playground.labeled, "0, 59"),
    ]
    for control, value in changes:
        control.value = value
        pictures.append(playground.picture.value)
    playground.next.click()
    assert len({*map(bytes, pictures), bytes(playground.picture.value)}) == len(changes) + 2
    playground.back.click()
    assert playground.picture.value == pictures[-1]

    for text, message in {"0 1": "each class", "0 60": "not a row", "<b>": "&lt;b&gt;"}.items():
        playground.labeled.value = text
        assert message in playground.message.value
