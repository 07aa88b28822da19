"""The benchmark's tables, and the splits that every method gets."""

import json
from pathlib import Path

import pandas as pd
from sklearn.model_selection import train_test_split

# Ratios of its columns find a flaw in how it was compiled, which would flatter any mean.
FLAWED = "polish_bankruptcy_1y"


def read_index(folders: list[Path]) -> dict[str, dict]:
    return {
        name: entry | {"path": folder / entry["file"]}
        for folder in folders
        for name, entry in json.loads((folder / "index.json").read_text()).items()
    }


def read(path: Path) -> pd.DataFrame:
    if path.suffix == ".parquet":
        return pd.read_parquet(path)
    return pd.read_csv(path, keep_default_na=False, na_values=[""], low_memory=False)


def load(entry: dict) -> pd.DataFrame:
    """The table, with its target as 0 and 1."""
    table, target = read(entry["path"]), entry["target"]
    table[target] = (table[target] == entry["positive"]).astype(int)
    return table.drop(columns=entry["drop"])


def split(table: pd.DataFrame, target: str, seed: int) -> list[pd.DataFrame]:
    """Training rows and test rows."""
    return train_test_split(table, test_size=0.3, stratify=table[target], random_state=seed)
