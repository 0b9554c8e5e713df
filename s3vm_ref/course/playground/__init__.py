"""The playground: data in `scenes`, pictures in `steps` and `views`, and sliders in `controls`."""

from .controls import Playground

__all__ = ["Playground"]
