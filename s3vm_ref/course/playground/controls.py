"""The playground's sliders, which are ipywidgets' own. Any change draws the picture again."""

import html
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
import numpy as np
from ipywidgets import FloatLogSlider, FloatSlider, IntSlider
from matplotlib import rc_context
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ...base.arrays import Rows
from ...plots import COLOURS
from . import views
from .scenes import DATA, Scene, draw_labeled, own_data, read_labeled

OWN = "your rows"
# With the controls beside it, a picture of this size fits a laptop's window of 1366 x 650.
INCHES, CONTROLS_WIDTH = (8, 4.5), "270px"


@dataclass(frozen=True)
class View:
    draw: Callable[[Figure, Scene, int], None]
    settings: Sequence[str]  # the sliders that it depends on
    last_step: Callable[[Scene], int] = lambda _: 0


VIEWS = {
    "the methods": View(views.methods, ["C", "relative_width", "epsilon", "eta", "k"]),
    "TSVM's switches": View(
        views.tsvm_step, ["C", "relative_width"], lambda scene: len(views.solves(scene)) - 1
    ),
    "Lloyd's steps": View(
        views.lloyd, ["k", "seed"], lambda scene: 2 * (len(views.assignments(scene)) - 1)
    ),
    "the merges": View(views.merges, [], lambda scene: len(scene.X) - 1),
}


def _slider(kind: Any, description: str, value: float, **limits: Any) -> Any:
    """It answers when it is let go. A picture for each value on the way would fall behind."""
    return kind(value, description=description, continuous_update=False, **limits)


class Playground:
    """As the last line of a notebook's cell, `Playground().widget` shows it.

    To play with your own rows, of two classes, give them as to `transduce`. With `truth`, the
    classes of the unlabeled rows, errors are marked, and any row can be made a labeled one.
    """

    def __init__(
        self,
        X_labeled: Rows | None = None,
        y_labeled: ArrayLike | None = None,
        X_unlabeled: Rows | None = None,
        truth: ArrayLike | None = None,
    ) -> None:
        self._sets, self._own_labeled = dict(DATA), range(0)
        if X_labeled is not None or y_labeled is not None or X_unlabeled is not None:
            if X_labeled is None or y_labeled is None or X_unlabeled is None:
                raise ValueError("give all of X_labeled, y_labeled and X_unlabeled, or none")
            self._sets = {OWN: own_data(X_labeled, y_labeled, X_unlabeled, truth)} | DATA
            self._own_labeled = range(np.size(y_labeled))
        self._make_controls()
        self._lay_out()
        self._connect()
        self._first_values = {control: control.value for control in self._controls}
        self.reset()

    def _make_controls(self) -> None:
        self.view = widgets.ToggleButtons(options=list(VIEWS))
        self.data = widgets.Dropdown(options=list(self._sets), description="data")
        self.positives = _slider(IntSlider, "labeled +1", 2, min=1, max=10)
        self.negatives = _slider(IntSlider, "labeled -1", 2, min=1, max=10)
        # The first picture is one in which TSVM has much to mend.
        self.draw = _slider(IntSlider, "draw", 5, min=0, max=20)
        self.labeled = widgets.Text(description="their rows", continuous_update=False)
        # The limits of a logarithmic slider are exponents.
        self.settings = {
            "C": _slider(FloatLogSlider, "C", Scene.C, min=-1, max=2, step=0.25),
            "relative_width": _slider(
                FloatLogSlider, "width / δ", Scene.relative_width, min=-3, max=2, base=2, step=0.25
            ),
            "epsilon": _slider(FloatSlider, "ε", Scene.epsilon, min=0, max=1, step=0.01),
            "eta": _slider(FloatSlider, "η", Scene.eta, min=0, max=1, step=0.01),
            "k": _slider(IntSlider, "k", Scene.k, min=2, max=len(COLOURS)),
            "seed": _slider(IntSlider, "start", Scene.seed, min=0, max=20),
        }
        self.step = _slider(IntSlider, "step", 0, min=0, max=0)
        self.back = widgets.Button(description="Back")
        self.next = widgets.Button(description="Next")
        self.again = widgets.Button(description="Reset")
        self.message, self.picture = widgets.HTML(), widgets.Image()
        self._choosers = [self.positives, self.negatives, self.draw]
        self._controls = [self.data, *self._choosers, self.labeled, *self.settings.values()]
        self._is_resetting = False

    def _lay_out(self) -> None:
        for control in [*self._controls, self.step]:
            control.layout.width = CONTROLS_WIDTH
        self.back.layout.width = self.next.layout.width = "130px"
        self._stepper = widgets.VBox([self.step, widgets.HBox([self.back, self.next])])
        controls = widgets.VBox([*self._controls, self._stepper], layout={"flex": "none"})
        shown = widgets.VBox([self.message, self.picture], layout={"max_width": "800px"})
        top = widgets.HBox([self.view, self.again])
        self.widget = widgets.VBox([top, widgets.HBox([controls, shown])])

    def _connect(self) -> None:
        self.data.observe(self._choose_data, "value")
        for control in self._choosers:
            control.observe(self._choose_labeled, "value")
        for control in [self.labeled, self.step, *self.settings.values()]:
            control.observe(self._redraw, "value")
        self.view.observe(lambda _: self._change(self.step, 0), "value")
        self.back.on_click(lambda _: self._change(self.step, self.step.value - 1))
        self.next.on_click(lambda _: self._change(self.step, self.step.value + 1))
        self.again.on_click(lambda _: self.reset())

    def reset(self) -> None:
        """Go back to the first settings, in the same view."""
        self._is_resetting = True  # The picture is drawn once, and not for each control.
        for control, value in self._first_values.items():
            control.value = value
        self.step.value, self._is_resetting = 0, False
        self._choose_data()

    def scene(self) -> Scene:
        data = self._sets[self.data.value]
        settings = {name: slider.value for name, slider in self.settings.items()}
        return Scene(data, read_labeled(data, self.labeled.value), **settings)

    def _choose_data(self, _change: object = None) -> None:
        if self.data.value == OWN:
            self._change(self.labeled, " ".join(map(str, self._own_labeled)))
        else:
            self._choose_labeled()

    def _choose_labeled(self, _change: object = None) -> None:
        counts = self.positives.value, self.negatives.value
        rows = draw_labeled(self._sets[self.data.value], *counts, self.draw.value)
        self._change(self.labeled, " ".join(map(str, rows)))

    def _change(self, control: Any, value: object) -> None:
        """Set a control and draw once, whether or not that changes its value."""
        if control.value == value:
            self._redraw()
        else:
            control.value = value

    def _redraw(self, _change: object = None) -> None:
        if self._is_resetting:
            return
        view = VIEWS[self.view.value]
        for name, slider in self.settings.items():
            # A display of "none" hides a widget, and None shows it.
            slider.layout.display = None if name in view.settings else "none"
        try:
            picture = self._drawn(view, self.scene())
        except ValueError as error:  # The last picture would seem to be of these rows.
            self.message.value = f"<b>{html.escape(str(error))}</b>"
            self.picture.layout.display = "none"
            return
        self.message.value, self.picture.value = "", picture
        self.picture.layout.display = None

    def _drawn(self, view: View, scene: Scene) -> bytes:
        self.step.max = view.last_step(scene)
        self._stepper.layout.display = None if self.step.max else "none"
        with rc_context({"font.size": 9}):
            figure, picture = Figure(figsize=INCHES), io.BytesIO()
            view.draw(figure, scene, self.step.value)
            figure.savefig(picture, format="png", dpi=100)
        return picture.getvalue()
