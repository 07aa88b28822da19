import ast
import subprocess
import sys
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement
from support import PROJECT

from rarelab.cli import COMMANDS

SOURCE = PROJECT / "src" / "rarelab"
# A package may import those of a lower level.
ORDER = [
    "cli api",
    "commands",
    "tracking",
    "report",
    "estimators resampled backtesting",
    "search",
    "stored",
    "scheduling",
]
ORDER += [
    "evaluation",
    "training",
    "classifiers",
    "scoring",
    "plan",
    "history",
    "columns",
    "sources samplers",
    "measures runtime",
]
LEVELS = {name: len(ORDER) - place for place, names in enumerate(ORDER) for name in names.split()}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    for path in set(SOURCE.rglob("*.py")) - set(SOURCE.glob("__*__.py")):
        own = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        for name in imports(path):
            top, package, *_ = [*name.split("."), ""]
            assert top != "mlflow" or own in ("tracking", "runtime"), (path, name)
            assert top != "rarelab" or own != "runtime", (path, name)
            assert (own, package) != ("commands", "commands"), (path, name)
            if top == "rarelab" and package in LEVELS and package != own:
                assert LEVELS[package] < LEVELS.get(own, 0), (path, name)


def test_commands_has_one_file_a_command_and_no_other():
    assert {path.stem for path in (SOURCE / "commands").glob("*.py")} == {"__init__", *COMMANDS}


@pytest.mark.slow
def test_the_package_search_does_not_hide_the_function():
    code = "from rarelab.search.run import run_search; from rarelab import search; search.__code__"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_conda_has_the_pins_and_each_lies_in_its_range():
    pins = (PROJECT / "constraints.txt").read_text().splitlines()[1:]
    assert yaml.safe_load((PROJECT / "conda.yaml").read_text())["dependencies"][-1]["pip"] == pins
    ranges = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]
    pinned = {pin.name: next(iter(pin.specifier)).version for pin in map(Requirement, pins)}
    for each in map(Requirement, ranges):
        assert pinned.pop(each.name) in each.specifier and "==" not in str(each.specifier)
    assert pinned == {} and "xgboost" in {each.name for each in map(Requirement, ranges)}


def test_each_command_is_an_entry_point():
    points = yaml.safe_load((PROJECT / "MLproject").read_text())["entry_points"]
    assert points.pop("main") == points["search"] and set(points) == set(COMMANDS)
    for name, point in points.items():
        assert set(point["parameters"]) <= {"config", *COMMANDS[name][0].model_fields}
        assert all(f"{{{parameter}}}" in point["command"] for parameter in point["parameters"])
