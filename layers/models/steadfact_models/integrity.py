"""Whether a prepared model's files still load. A full disk or a copy cut short leaves some that do not."""

from contextlib import suppress

from steadfact_models.catalog import Model
from steadfact_models.network import Network
from steadfact_models.store import ModelDamaged, ModelStore


def is_damaged(store: ModelStore, model: Model) -> bool:
    """Loading takes seconds, so it is tried again only when a file has changed."""
    folder, checked = store.locate(model), store.folder / f".{model.folder}.checked"
    files = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in sorted(folder.iterdir())]
    with suppress(OSError):
        if checked.read_bytes() == repr(files).encode():
            return False
    try:
        Network(store, model)
    except ModelDamaged:
        return True
    with suppress(OSError):  # the folder may be read-only
        checked.write_bytes(repr(files).encode())
    return False
