"""Sorting rows into numbered files, so that a table of any length is worked on in pieces."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from rarelab.errors import StoreError
from rarelab.files import explained_lack_of_room
from rarelab.scratch import Scratch


@dataclass(frozen=True)
class Spill:
    """Files of records with one structured `dtype`, whose names begin with `stem`."""

    stem: Path
    dtype: np.dtype

    def add(self, records: np.ndarray, pieces: np.ndarray) -> None:
        """Append each record to the file that `pieces` numbers for it."""
        for number, places in pd.Series(pieces).groupby(pieces, sort=False).indices.items():
            with explained_lack_of_room(), self._path(number).open("ab") as file:
                file.write(records.take(places).data)

    def read(self, number: int) -> np.ndarray:
        if not self.count(number):
            return np.empty(0, self.dtype)
        return np.fromfile(self._path(number), self.dtype)

    def count(self, number: int) -> int:
        path = self._path(number)
        if path.exists():
            return path.stat().st_size // self.dtype.itemsize
        if not path.parent.exists():  # or every row would pass for one without history
            raise StoreError(
                f"The temporary folder {path.parent} was removed while it was in use. Set TMPDIR "
                "to a folder that nothing cleans up, and run the command again."
            )
        return 0

    def take(self, number: int) -> np.ndarray:
        """Read a file, and remove it."""
        records = self.read(number)
        self._path(number).unlink(missing_ok=True)
        return records

    def _path(self, number: int) -> Path:
        return self.stem.with_name(f"{self.stem.name}-{number}")


class FrameSpill:
    """Frames that wait in temporary files."""

    def __init__(self) -> None:
        with explained_lack_of_room():
            self._folder = Scratch()
        self.count = 0

    def add(self, frame: pd.DataFrame) -> int:
        """Store a frame, and return its number."""
        with explained_lack_of_room():
            frame.to_pickle(self._folder.path / str(self.count))
        self.count += 1
        return self.count - 1

    def read(self, number: int) -> pd.DataFrame:
        frame: pd.DataFrame = pd.read_pickle(self._folder.path / str(number))
        return frame
