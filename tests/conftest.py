import os
import shutil

os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"  # tests reach loopback addresses only
os.environ["LOKY_MAX_CPU_COUNT"] = "1"  # test files run side by side, on one core each
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
for inherited in (
    "MLFLOW_TRACKING_URI",
    "MLFLOW_REGISTRY_URI",
    "MLFLOW_EXPERIMENT_NAME",
    "RARELAB_STORAGE",
):
    os.environ.pop(inherited, None)

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

from rarelab.process import collect_garbage_less_often  # noqa: E402

collect_garbage_less_often()
settings.register_profile("quick", max_examples=25, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """A test that needs an MLflow store or a server is slow, and so no part of `make quick`."""
    for item in items:
        if {"empty_database", "postgres_server", "s3_server"} & set(item.fixturenames):
            item.add_marker("slow")


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """Making MLflow's tables takes seconds; copying them does not."""
    import mlflow

    folder = tmp_path_factory.mktemp("template")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        mlflow.MlflowClient(f"sqlite:///{folder}/mlflow.db").search_registered_models()
    return folder / "mlflow.db"


def _new_store(folder, empty_database):
    import mlflow

    shutil.copy(empty_database, folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{folder}/mlflow.db")
        yield mlflow.MlflowClient()


@pytest.fixture
def store(tmp_path, empty_database):
    """A new MLflow store in the working folder, and a client of it."""
    yield from _new_store(tmp_path, empty_database)


@pytest.fixture(scope="module")
def module_store(tmp_path_factory, empty_database):
    yield from _new_store(tmp_path_factory.mktemp("store"), empty_database)


@pytest.fixture
def small_limits(monkeypatch):
    """Scale every size down, so that a table of 40,000 rows is read in passes."""
    from rarelab.columns import inclusion
    from rarelab.plan import folds
    from rarelab.sources import limits, parquet_source, source

    sizes = {"LONG_ROWS": 10_000, "LEAST_KEPT_ROWS": 2_000, "_MOST_SURVEYED_ROWS": 4_000}
    for name, size in (sizes | {"_MOST_KEPT_ROWS": 12_000}).items():
        monkeypatch.setattr(limits, name, size)
    monkeypatch.setattr(inclusion, "_LEAST_MAJORITY_ROWS", 4_000)
    monkeypatch.setattr(folds, "TRIAL_ROWS", 5_000)
    monkeypatch.setattr(parquet_source, "PART_ROWS", 5_000)
    monkeypatch.setattr(source, "BATCH_ROWS", 4_000)


@pytest.fixture(scope="session")
def postgres_server():
    import servers

    with servers.postgres() as url:
        yield url


@pytest.fixture
def postgres(postgres_server):
    """The URL of a new, empty database."""
    import servers

    return servers.new_database(postgres_server)


@pytest.fixture(scope="module")  # or other tests would count it among their workers
def s3_server(tmp_path_factory):
    import servers

    with servers.s3(tmp_path_factory.mktemp("s3")) as environment:
        yield environment


@pytest.fixture
def bucket(s3_server, monkeypatch):
    """The URL of a new, empty bucket, whose server and keys are in the environment."""
    import servers

    for name, value in s3_server.items():
        monkeypatch.setenv(name, value)
    return servers.new_bucket(s3_server)


@pytest.fixture(params=["sqlite", "duckdb", "postgresql", "postgresql+psycopg"])
def database(request, tmp_path, monkeypatch):
    """The URL of an empty database of each kind. The last is reached through SQLAlchemy."""
    from rarelab.sources.databases import connecting

    monkeypatch.chdir(tmp_path)
    if request.param == "postgresql+psycopg":
        monkeypatch.setattr(connecting, "find_spec", lambda name: None)
    if request.param.startswith("postgresql"):
        return request.getfixturevalue("postgres").replace("postgresql", request.param, 1)
    return f"{request.param}:///{tmp_path}/my data.db"
