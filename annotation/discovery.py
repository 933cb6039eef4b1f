import pkgutil
from importlib import import_module


def import_all(package: str) -> None:
    """Import each module of a package, so that what it declares is registered."""
    for module in pkgutil.iter_modules(import_module(package).__path__):
        import_module(f"{package}.{module.name}")
