"""The playground's pictures show the run, and each control changes them."""

import numpy as np
import pytest
from matplotlib.artist import getp
from matplotlib.figure import Figure
from scipy.spatial.distance import pdist

from s3vm_ref.course.playground import Playground, views
from s3vm_ref.course.playground.controls import VIEWS
from s3vm_ref.course.playground.scenes import DATA, Scene, draw_labeled
from s3vm_ref.textbook import predict


def scene_of(name, **settings):
    return Scene(DATA[name], tuple(draw_labeled(DATA[name], 2, 2, draw=5)), **settings)


def marked(ax, **style):
    """The points of the lines that have this style."""
    lines = [one for one in ax.lines if all(getp(one, name) == style[name] for name in style)]
    return np.vstack([line.get_xydata() for line in lines])


@pytest.mark.parametrize("name", DATA)
def test_lloyds_steps_go_downhill(name):
    figure = Figure()
    views.lloyd(figure, scene_of(name, k=4), 1)
    spreads = figure.axes[1].lines[0].get_ydata()
    assert np.all(np.diff(spreads) <= 1e-12)
    assert len(spreads) == VIEWS["Lloyd's steps"].last_step(scene_of(name, k=4)) + 1


def test_the_first_merge_rings_the_closest_two_rows_and_its_fork():
    scene, figure = scene_of("two moons"), Figure()
    views.merges(figure, scene, 1)
    ringed, fork = (marked(ax, markeredgecolor=views.PINK) for ax in figure.axes)
    assert np.linalg.norm(ringed[0] - ringed[1]) == pytest.approx(pdist(scene.X).min())
    assert fork[:, 1].tolist() == [1]


def test_crosses_and_numbers_lie_on_their_rows():
    scene, figure = scene_of("two strips"), Figure()
    views.methods(figure, scene)
    panels = {ax.get_label(): ax for ax in figure.axes}
    wrong = predict(scene.X[:4], scene.y, scene.X[4:], "svm") != scene.hidden
    assert marked(panels["svm"], marker="x", transform=panels["svm"].transData).tolist() == (
        scene.X[4:][wrong].tolist()
    )
    assert len(panels["hidden"].texts) > 8
    for text in panels["hidden"].texts:
        assert (list(text.xy), text.xyann) == (list(scene.data.X[int(text.get_text())]), (0, 0))


@pytest.mark.parametrize("columns", [1, 2, 5])
def test_own_rows_in_every_view(columns):
    X = np.random.default_rng(0).normal(size=(14, columns)) * 1000
    playground = Playground(X[:3], ["no", "yes", "no"], X[3:])
    assert playground.scene().y.tolist() == [-1, 1, -1]
    pictures = {bytes(playground.picture.value)}
    for view in list(VIEWS)[1:]:
        playground.view.value = view
        playground.next.click()
        pictures.add(bytes(playground.picture.value))
    assert (len(pictures), playground.message.value) == (4, "")
    playground.labeled.value = "0 1 5"
    assert "not known" in playground.message.value


def test_with_the_truth_any_own_row_can_be_labeled():
    playground = Playground([[0], [9]], ["a", "b"], [[1], [8], [7]], truth=["a", "b", "b"])
    playground.labeled.value = "2 3"
    assert playground.scene().hidden.tolist() == [-1, 1, 1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[0], [1]], [0, 1]), "give all"),
        (([[0], [1], [2]], [0, 1, 2], [[3]]), "two classes"),
        (([[0], [1]], [0, 1], np.ones((299, 1))), "up to 300"),
        (([[0], [1]], [0, 1], [[3]], [7]), "truth must"),
    ],
)
def test_bad_rows_are_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Playground(*arguments)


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
        assert playground.picture.layout.display == "none"

    playground.view.value = "the methods"
    playground.again.click()
    assert (playground.picture.value, playground.picture.layout.display) == (pictures[0], None)
