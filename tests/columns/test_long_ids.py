"""Whole numbers from 2^53 on, which floats would merge."""

import uuid

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import long_table, model_of, panel

from rarelab.errors import InputError
from rarelab.plan.dataset import load_dataset
from rarelab.runtime.cells import as_text
from rarelab.settings import SearchSettings
from rarelab.sources.opening import open_source
from rarelab.sources.source import as_frame

FIRST = 10**18


def load(table, **given):
    is_file = isinstance(table, str)
    settings = SearchSettings.resolve(target="label", data=table if is_file else None, **given)
    return load_dataset(settings, None if is_file else table)


def shops(rows=2_000):
    """The label follows the shop, of which there are 30. One row has none."""
    shop = np.random.default_rng(0).integers(30, size=rows)
    ids = [None, *(FIRST + int(number) for number in shop[1:])]
    return {"shop": ids, "noise": np.arange(rows) % 7, "label": shop % 10 == 3}


@pytest.mark.slow
@pytest.mark.parametrize("rows", [8_000, 40_000], ids=["short", "long"])
@pytest.mark.parametrize("form", ["int64", "uint64", "Int64", "csv", "parquet"])
def test_every_group_stays_a_group_of_its_own(rows, form, small_limits, tmp_path):
    table = frame = long_table(rows, 0.05).assign(account=FIRST + np.arange(rows) % 2_000)
    if form in ("csv", "parquet"):
        getattr(frame, f"to_{form}")(table := str(tmp_path / f"table.{form}"), index=False)
    else:
        table = frame.astype({"account": form})
    data = load(table, group_column="account", na_values="-1")
    numbers = data.plan.kept.numbers - 1 if data.plan.kept else np.arange(rows)
    train, test = (set(numbers[part] % 2_000) for part in (data.split.train, data.split.held_out))
    assert not train & test and len(np.unique(data.rows.groups)) == len(train | test) > 1_800
    # Were neighbours one group, they would be on one side.
    assert np.mean([number + 1 in train for number in test]) > 0.6


@pytest.mark.parametrize(
    "table", [shops(), pl.DataFrame(shops()), pl.DataFrame(shops()).to_arrow()], ids=type
)
def test_an_empty_cell_merges_no_ids(table):
    model = model_of(as_frame(table), na_values="-1", trust="shop")
    (column, _) = model.predictor.model.columns
    assert len(column["levels"]) == 30 and model.test.scores["pr_auc"] > 0.99
    rows = [{"shop": shop, "noise": 0} for shop in (FIRST + 3, FIRST + 4, None)]
    assert model.predictor.predict(rows)["prediction"].tolist()[:2] == [True, False]
    with pytest.raises(ValueError, match="'shop' holds long ids as floats"):
        model.predictor.predict(pd.DataFrame(rows))


@pytest.mark.parametrize("ending", ["xlsx", "feather", "jsonl", "parquet", "csv"])
def test_an_empty_cell_merges_no_ids_in_any_file(ending, tmp_path):
    table, path = pl.DataFrame(shops(300)), str(tmp_path / f"t.{ending}")
    if ending == "xlsx":  # openpyxl would round whole numbers as it writes them
        sheet = (book := openpyxl.Workbook()).active
        for row in [table.columns, *table.cast({"shop": str}).rows()]:
            sheet.append(row)
        for cell in sheet["A"][2:]:
            cell.data_type = "n"
        book.save(path)
    else:
        write = {"feather": "ipc", "jsonl": "ndjson"}.get(ending, ending)
        getattr(table, f"write_{write}")(path)
    assert as_text(open_source(path).whole()["shop"])[1:].tolist() == [*map(str, table["shop"][1:])]


def test_each_id_is_a_segment():
    assert len(load(as_frame(shops()), by="shop").test.segments.unique().dropna()) >= 30


def test_long_measurements_stay_numbers_and_unique_ids_are_left_out():
    frame = long_table(2_000, 0.05)
    nanoseconds = np.random.default_rng(0).integers(FIRST, 2 * FIRST, len(frame))
    roles = load(frame.assign(uptime=nanoseconds, number=FIRST + frame["number"])).schema.roles
    assert (roles["uptime"], roles["number"]) == ("number", "left out: id-like")


@pytest.mark.parametrize(
    "given", [{"group_column": "customer"}, {"entities": "customer", "time_column": "year"}]
)
def test_ids_that_are_floats_already_are_refused(given):
    frame = panel(4).assign(customer=lambda rows: FIRST + 16 * rows["customer"])
    assert load(frame, **given).counts.sum() == len(frame)
    with pytest.raises(InputError, match="'customer' holds long ids as floats"):
        load(frame.astype({"customer": float}), **given)


CARDS = 4 * 10**15 + np.random.default_rng(0).integers(10**15, size=300)


@pytest.mark.parametrize(
    "given", [{}, {"group_column": "customer"}, {"entities": "customer", "time_column": "year"}]
)
@pytest.mark.parametrize("then", [str, lambda text: text.replace(".", ","), float])
def test_ids_that_a_spreadsheet_has_rounded_are_refused(given, then):
    frame = panel(4).assign(customer=lambda rows: CARDS[rows["customer"]])
    rounded = frame.assign(customer=[then(f"{card:.5E}") for card in frame["customer"]])
    with pytest.raises(InputError, match="'customer' has ids such as .* spreadsheet has rounded"):
        load(rounded, **given)
    if not given:
        assert load(rounded, drop="customer").schema.names == ["year", "size"]


def test_a_model_refuses_rounded_ids_but_reads_large_numbers():
    frame = as_frame(shops()).assign(mass=[f"{n + 1.5:.5f}E+15" for n in range(8)] * 250)
    model = model_of(frame, trust="shop").predictor
    assert model.model.columns[-1]["kind"] == "number"
    with pytest.raises(ValueError, match="spreadsheet has rounded"):
        model.predict(frame.assign(shop="1E+18"))


UUIDS = [uuid.UUID(bytes=np.random.default_rng(n).bytes(16), version=4) for n in range(300)]


@pytest.mark.parametrize("kind", [pa.binary(), pa.binary(16), pa.uuid(), "bytes", "objects"])
def test_binary_uuids_are_the_ids_that_their_text_is(kind, tmp_path):
    frame, given = panel(4), {"entities": "customer", "time_column": "year"}
    ids = [None, *(UUIDS[n] for n in frame["customer"][1:])]
    cells = [id_ and id_.bytes for id_ in ids]
    table = frame.assign(customer=ids if kind == "objects" else cells)
    if not isinstance(kind, str):
        arrow = pa.table(frame).set_column(0, "customer", pa.array(cells, kind))
        pq.write_table(arrow, table := str(tmp_path / "t.parquet"))
    expected = load(frame.assign(customer=[id_ and str(id_) for id_ in ids]), **given)
    assert load(table, **given).plan.cells == expected.plan.cells


def test_text_that_is_stored_as_binary_is_text(tmp_path):
    frame = long_table(1_000, 0.1).replace("green", "grün")
    binary = frame.assign(**{n: frame[n].map(str).str.encode("utf-8") for n in ("colour", "a")})
    binary.to_parquet(path := str(tmp_path / "t.parquet"))
    np.testing.assert_array_equal(load(path).rows.values, load(frame).rows.values)
    model = model_of(frame).predictor
    assert model.predict(binary).equals(model.predict(frame))
