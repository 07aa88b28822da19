"""A predictor as an MLflow model folder, which serves without RareLab."""

import hashlib
import shutil
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import mlflow
import numpy as np
import pandas as pd
from mlflow.models import Model, ModelSignature
from mlflow.types import ColSpec, ParamSchema, ParamSpec, Schema
from mlflow.types.schema import AnyType

from rarelab import runtime
from rarelab.classifiers import CLASSIFIERS
from rarelab.runtime.live import MARKER
from rarelab.runtime.predictor import Predictor
from rarelab.runtime.zones import is_name
from rarelab.scratch import temporary_folder

DATA_FOLDER = "predictor"
_EXAMPLE_ROWS = 5
_LABEL_TYPES = {bool: "boolean", int: "long", float: "double", str: "string"}


def save_model(folder: Path, predictor: Predictor, model: Model, form: str) -> None:
    """`form` is that of the signature: open, named or typed."""
    requirements = _requirements(predictor)
    if "lightgbm" in requirements:
        # Not to be loaded by: `mlflow models build-docker` installs libgomp for this flavor alone.
        model.add_flavor("lightgbm", lgb_version=version("lightgbm"))
    with temporary_folder() as scratch:
        data = scratch / DATA_FOLDER
        data.mkdir()
        predictor.model.save(data)
        code = _bundle_runtime(scratch)
        mlflow.pyfunc.save_model(
            folder,
            loader_module=code.name,
            data_path=data,
            code_paths=[str(code)],
            mlflow_model=model,
            signature=_signature(predictor, form),
            input_example=made_up_rows(predictor),
            pip_requirements=[_pin(package) for package in requirements],
            model_config={"output": "all"},
            metadata={
                "rarelab_format_version": predictor.model.format_version,
                "inputs": {column["name"]: column["kind"] for column in predictor.inputs},
            },
            uv_project_path=str(scratch),  # or MLflow copies in any uv project of the caller's
        )


def _bundle_runtime(scratch: Path) -> Path:
    """Named by its content: a process imports a name once, and may load models of any age."""
    sources = sorted(Path(runtime.__file__).parent.glob("*.py"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    package = scratch / f"rarelab_runtime_{digest[:12]}"
    package.mkdir()
    for path in sources:
        shutil.copyfile(path, package / path.name)
    return package


def _signature(predictor: Predictor, form: str) -> ModelSignature:
    """The model checks its own columns and cells, whatever MLflow checks before it."""
    inputs = [
        ColSpec(
            AnyType() if form == "named" else "double" if c["kind"] == "number" else "string",
            c["name"],
            # Or MLflow would refuse rows without them, before the model can say how to get them.
            required=not c.get("is_history"),
        )
        for c in predictor.inputs
    ]
    others, params = list[str](), [ParamSpec("reasons", "long", 0)]
    if recipe := predictor.requests.recipe:
        # MLflow drops the columns that a signature does not name.
        others += [MARKER, *recipe.needed_columns, *recipe.ids, recipe.label.name]
        params.append(ParamSpec("cold_start", "boolean", False))
    named = {column["name"] for column in predictor.inputs}
    inputs += [
        ColSpec(AnyType(), name, required=False)
        for name in dict.fromkeys(others)
        if name not in named
    ]
    label_type = _LABEL_TYPES[type(predictor.model.labels[1])]
    outputs = [ColSpec("double", name) for name in predictor.model.probability_names]
    return ModelSignature(
        None if form == "open" else Schema(inputs),  # type: ignore[arg-type]
        Schema([*outputs, ColSpec(label_type, "prediction")]),
        ParamSchema([ParamSpec("threshold", "double", predictor.model.one_threshold), *params]),
    )


def made_up_rows(predictor: Predictor) -> pd.DataFrame:
    """Make up a request from what the model knows of its columns, with nobody's row in it."""
    profile = predictor.model.profile
    assert profile
    deciles = {
        name: about.edges
        for name, about in zip(predictor.encode.names, profile.columns, strict=True)
    }
    rng, rows = np.random.default_rng(0), dict[str, Any]()
    for column in predictor.inputs:
        name, kind = column["name"], column["kind"]
        cells: list[Any] = ["01:00:00"]
        if kind == "number":
            scale, offset = column.get("scale", 1), column.get("offset", 0)
            usual = deciles.get(name) or [column.get("median", 0)]
            cells = [float(f"{number * scale + offset:.2g}") for number in usual]
        elif kind == "category":
            cells = column["levels"][:_EXAMPLE_ROWS] or ["any"]
        elif kind == "text":
            cells = [" ".join(column["words"][:3])]
        elif kind == "date":
            names = [f" {zone}" for zone in column.get("zones", []) if is_name(zone)]
            zone = next(iter(names), "+00:00" if column.get("has_offsets") else "")
            cells = [f"2024-01-15T12:00:00{zone}"]
        rows[name] = rng.choice(cells, _EXAMPLE_ROWS).tolist()
    return pd.DataFrame(rows)


def _requirements(predictor: Predictor) -> list[str]:
    kinds = [CLASSIFIERS[member.policy["classifier"]] for member in predictor.model.members]
    packages = sorted({package for kind in kinds for package in kind.requirements})
    return ["mlflow", "numpy", "pandas", "pyarrow", *packages]


def _pin(package: str) -> str:
    """Pin a package as it is installed. XGBoost has two builds, and each overwrites the other."""
    try:
        return f"{package}=={version(package)}"
    except PackageNotFoundError:
        return f"{package}-cpu=={version(f'{package}-cpu')}"
