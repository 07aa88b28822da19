"""What `mlflow run` starts: this checkout's code, in the caller's folder."""

import os
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
# Not installed into the environment: MLflow shares one between all clones of a project.
sys.path.insert(0, str(PROJECT / "src"))

try:
    import psutil

    from rarelab.cli import main
except ModuleNotFoundError as error:
    print(
        f"Error: {sys.executable} lacks {error.name}. Run `make setup` and activate .venv, "
        "or leave out --env-manager local.",
        file=sys.stderr,
    )
    sys.exit(2)


def callers_folder() -> str:
    """MLflow starts us in the project's folder, but a user's paths are meant from their own."""
    run_id = os.environ.get("MLFLOW_RUN_ID")
    try:
        for process in psutil.Process().parents() if run_id else []:
            if process.environ().get("MLFLOW_RUN_ID") != run_id:
                return process.cwd()
    except psutil.Error:
        pass
    return os.getcwd()


def with_project_configs(arguments: list[str]) -> list[str]:
    """From a git URL, the configs in experiments/ are not in the caller's folder."""
    return [
        str(PROJECT / value)
        if flag == "--config" and not Path(value).exists() and (PROJECT / value).is_file()
        else value
        for flag, value in zip(["", *arguments], arguments, strict=False)
    ]


if __name__ == "__main__":
    os.chdir(callers_folder())
    main(with_project_configs(sys.argv[1:]), prog_name="rarelab")
