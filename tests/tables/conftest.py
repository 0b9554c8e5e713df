from ..cli.conftest import cli, document, examples, label

__all__ = ["cli", "document", "examples", "label"]
