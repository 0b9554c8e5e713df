"""The playground: data in `scenes`, pictures in `views`, and sliders in `controls`."""

from .controls import Playground

__all__ = ["Playground"]
