"""Read a features file in batches, keeping only the rows that are needed."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq
from numpy.typing import NDArray

from icufed.errors import InputError
from icufed.site import Site
from modeling.clients import Client
from modeling.inputs import ICULOS, PREFIX
from modeling.rows import Dataset, Floats, Rows
from modeling.selection import Mask, Selection

BATCH_CELLS = 1_000_000


def input_names(file: Path, *, with_iculos: bool = False) -> tuple[str, ...]:
    try:
        columns = pq.read_schema(file).names
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {file}. Build the site again. {error}") from error
    inputs = tuple(column for column in columns if column.startswith(PREFIX))
    return (*inputs, ICULOS) if with_iculos else inputs


def read_windows(file: Path) -> pl.DataFrame:
    """Every row's keys, labels and descriptions: all but the inputs."""
    return pl.scan_parquet(file, glob=False).drop(input_names(file)).collect()


def read_inputs(
    file: Path, inputs: Sequence[str], wanted: Mask
) -> Iterator[tuple[NDArray[np.intp], Floats]]:
    """The wanted rows in batches, as their positions in the file and their inputs."""
    start = 0
    with pq.ParquetFile(file, pre_buffer=False) as parquet:
        for batch in parquet.iter_batches(BATCH_CELLS // len(inputs), columns=inputs):
            chosen = np.flatnonzero(wanted[start : start + len(batch)])
            if len(chosen):
                tensor = batch.take(chosen).to_tensor(null_to_nan=True)
                x = tensor.to_numpy().astype(np.float32, copy=False)
                if (is_infinite := np.isinf(x).any(axis=0)).any():
                    column = inputs[is_infinite.argmax()]
                    raise InputError(f"{file}: {column} holds an infinite value. Make it null.")
                yield start + chosen, x
            start += len(batch)


class Reader:
    """Loads clients' rows. It keeps each site's sample until another selection is asked for."""

    def __init__(self) -> None:
        self._selection: Selection | None = None
        self._samples: dict[Path, tuple[Dataset, pl.DataFrame, pl.DataFrame]] = {}

    def load(self, folders: Iterable[Path], selection: Selection) -> None:
        if selection != self._selection:
            self._selection, self._samples = selection, {}
        for folder in folders:
            if folder not in self._samples:
                self._samples[folder] = _sample(folder, selection)

    def dataset(self, client: Client, selection: Selection) -> Dataset:
        self.load(client.folders, selection)
        train, validation = [], []
        for folder in client.folders:
            site, train_windows, validation_windows = self._samples[folder]
            train.append(_only(site.train, client.part.holds(train_windows)))
            validation.append(_only(site.validation, client.part.holds(validation_windows)))
        return Dataset(site.inputs, Rows.joined(train), Rows.joined(validation))


def _only(rows: Rows, chosen: Mask) -> Rows:
    return rows if chosen.all() else rows[chosen]


def _sample(folder: Path, selection: Selection) -> tuple[Dataset, pl.DataFrame, pl.DataFrame]:
    """A site's training and validation rows, and the windows that each of the two came from."""
    file = Site.open(folder).features(selection.task)
    inputs, windows = input_names(file, with_iculos=selection.leaks.iculos), read_windows(file)
    parts = selection.sample(windows)
    # Stored by column, so that `Rows.columns` is no second copy.
    matrices = [np.empty((len(part.windows), len(inputs)), np.float32, "F") for part in parts]
    wanted = np.isin(np.arange(windows.height), np.concatenate([part.windows for part in parts]))
    for positions, batch in read_inputs(file, inputs, wanted):
        for part, x in zip(parts, matrices, strict=True):
            here = slice(*part.windows.searchsorted([positions[0], positions[-1] + 1]))
            x[here] = batch[positions.searchsorted(part.windows[here])]
    persons = windows["person_id"].to_numpy()
    rows = (
        Rows(x, part.labels, part.weights, persons[part.windows])
        for part, x in zip(parts, matrices, strict=True)
    )
    return Dataset(inputs, *rows), windows[parts[0].windows], windows[parts[1].windows]
