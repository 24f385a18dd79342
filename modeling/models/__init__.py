"""One module per model. Its name is the name in study files, and its `MODEL` is the class."""

from importlib import import_module
from pkgutil import iter_modules

from modeling.learning import Model

MODEL_NAMES = tuple(module.name for module in iter_modules(__path__))


def model_class(name: str) -> type[Model]:
    found: type[Model] = import_module(f"{__name__}.{name}").MODEL
    return found
