"""The playground's sliders, which are ipywidgets' own. Any change draws the picture again."""

import html
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
from ipywidgets import FloatLogSlider, FloatSlider, IntSlider
from matplotlib.figure import Figure

from ...plots import COLOURS
from . import views
from .scenes import DATA, M, Scene, draw_labeled, read_labeled
from .steps import lloyd_steps, tsvm_steps


@dataclass(frozen=True)
class View:
    draw: Callable[[Figure, Scene, int], None]
    settings: Sequence[str]  # the sliders that it depends on
    last_step: Callable[[Scene], int] = lambda _: 0
    inches: tuple[float, float] = (10, 4.4)


VIEWS = {
    "the methods": View(
        views.methods, ["C", "relative_width", "epsilon", "eta", "k"], inches=(10, 5.8)
    ),
    "TSVM's switches": View(
        views.tsvm_step, ["C", "relative_width"], lambda scene: len(tsvm_steps(scene)) - 1
    ),
    "Lloyd's steps": View(views.lloyd, ["k", "seed"], lambda scene: len(lloyd_steps(scene)) - 1),
    "the merges": View(views.merges, [], lambda _: M - 1),
}


def _slider(kind: Any, description: str, value: float, **limits: Any) -> Any:
    """It answers when it is let go. A picture for each value on the way would fall behind."""
    return kind(value, description=description, continuous_update=False, **limits)


class Playground:
    """As the last line of a notebook's cell, `Playground().widget` shows it."""

    def __init__(self) -> None:
        self.view = widgets.ToggleButtons(options=list(VIEWS))
        self.data = widgets.Dropdown(options=list(DATA), description="data")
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
        self.message, self.picture = widgets.HTML(), widgets.Image(layout={"max_width": "1000px"})

        choosers = [self.data, self.positives, self.negatives, self.draw]
        self._stepper = widgets.HBox([self.step, self.back, self.next])
        controls = [*choosers, self.labeled, *self.settings.values()]
        wrapped = widgets.Box(controls, layout={"flex_flow": "row wrap"})
        self.widget = widgets.VBox([self.view, wrapped, self._stepper, self.message, self.picture])

        for control in choosers:
            control.observe(self._choose_labeled, "value")
        for control in [self.labeled, self.step, *self.settings.values()]:
            control.observe(self._redraw, "value")
        self.view.observe(lambda _: self._change(self.step, 0), "value")
        self.back.on_click(lambda _: self._change(self.step, self.step.value - 1))
        self.next.on_click(lambda _: self._change(self.step, self.step.value + 1))
        self._choose_labeled()

    def scene(self) -> Scene:
        settings = {name: slider.value for name, slider in self.settings.items()}
        return Scene(self.data.value, read_labeled(self.data.value, self.labeled.value), **settings)

    def _choose_labeled(self, _change: object = None) -> None:
        counts = self.positives.value, self.negatives.value
        rows = draw_labeled(self.data.value, *counts, self.draw.value)
        self._change(self.labeled, " ".join(map(str, rows)))

    def _change(self, control: Any, value: object) -> None:
        """Set a control and draw once, whether or not that changes its value."""
        if control.value == value:
            self._redraw()
        else:
            control.value = value

    def _redraw(self, _change: object = None) -> None:
        view = VIEWS[self.view.value]
        for name, slider in self.settings.items():
            slider.layout.display = None if name in view.settings else "none"
        try:
            scene = self.scene()
        except ValueError as error:
            self.message.value = f"<b>{html.escape(str(error))}</b>"
            return
        self.step.max = view.last_step(scene)
        self._stepper.layout.display = None if self.step.max else "none"
        figure, picture = Figure(figsize=view.inches), io.BytesIO()
        view.draw(figure, scene, self.step.value)
        figure.savefig(picture, format="png", dpi=100)
        self.message.value, self.picture.value = "", picture.getvalue()
