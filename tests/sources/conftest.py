import pytest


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
