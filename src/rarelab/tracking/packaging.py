"""A predictor as an MLflow model folder, which serves without RareLab, and back."""

import hashlib
import shutil
import tempfile
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import mlflow
import pandas as pd
from mlflow.exceptions import MlflowException
from mlflow.models import Model, ModelSignature
from mlflow.types import ColSpec, ParamSchema, ParamSpec, Schema
from mlflow.types.schema import AnyType

from rarelab import runtime
from rarelab.errors import InputError, first_line
from rarelab.runtime.predictor import Predictor
from rarelab.tracking.store import configure, connect, tracking_uri

_DATA_FOLDER = "predictor"
_LABEL_TYPES = {bool: "boolean", int: "long", float: "double", str: "string"}


def save_model(folder: Path, predictor: Predictor, example: pd.DataFrame, model: Model) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch, _DATA_FOLDER)
        data.mkdir()
        predictor.save(data)
        code = _bundle_runtime(Path(scratch))
        mlflow.pyfunc.save_model(
            folder,
            loader_module=code.name,
            data_path=data,
            code_paths=[str(code)],
            mlflow_model=model,
            signature=_signature(predictor),
            input_example=example,
            pip_requirements=_requirements(predictor),
            metadata={"rarelab_format_version": predictor.state["format_version"]},
            uv_project_path=scratch,  # or MLflow copies in any uv project of the caller's
        )


def load_predictor(uri: str) -> Predictor:
    """With this RareLab's code, not the model's own copy: nothing in the folder is run."""
    configure()
    if not Path(uri).exists():
        connect()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            folder = Path(mlflow.artifacts.download_artifacts(uri, dst_path=scratch))
        except (MlflowException, OSError) as error:
            raise InputError(
                f"Cannot find the model {uri} in {tracking_uri()} ({first_line(error)}). "
                "Give a URI such as models:/NAME@champion, and check MLFLOW_TRACKING_URI."
            ) from None
        if not (data := folder / "data" / _DATA_FOLDER).is_dir():
            raise InputError(f"{uri} is not a RareLab model. Give one that a search registered.")
        try:
            return Predictor.load(data)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot load the model {uri}: {first_line(error)}") from None


def _bundle_runtime(scratch: Path) -> Path:
    """Named by its content: a process imports a name once, and may load models of any age."""
    sources = sorted(Path(runtime.__file__).parent.glob("*.py"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    package = scratch / f"rarelab_runtime_{digest[:12]}"
    package.mkdir()
    for path in sources:
        shutil.copyfile(path, package / path.name)
    return package


def _signature(predictor: Predictor) -> ModelSignature:
    """The model checks its own cells. MLflow's types would refuse an integer for a double."""
    inputs = [ColSpec(AnyType(), column["name"]) for column in predictor.state["columns"]]
    label_type = _LABEL_TYPES[type(predictor.state["labels"][1])]
    return ModelSignature(
        Schema(inputs),  # type: ignore[arg-type]
        Schema([ColSpec("double", "probability"), ColSpec(label_type, "prediction")]),
        ParamSchema([ParamSpec("threshold", "double", predictor.threshold)]),
    )


def _requirements(predictor: Predictor) -> list[str]:
    members = predictor.state["members"]
    kinds = {model["classifier"]["kind"] for member in members for model in member["models"]}
    pins = [f"{name}=={version(name)}" for name in ("mlflow", "numpy", "pandas", "pyarrow")]
    if "lightgbm" in kinds:
        pins.append(f"lightgbm=={version('lightgbm')}")
    if "xgboost" in kinds:
        try:
            number = version("xgboost-cpu")
        except PackageNotFoundError:
            number = version("xgboost")
        pins.append(f'xgboost-cpu=={number}; sys_platform != "darwin"')
        pins.append(f'xgboost=={number}; sys_platform == "darwin"')
    return pins
