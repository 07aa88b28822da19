import json
import sys
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
import pandas as pd
import pytest
from deltalake import DeltaTable, write_deltalake
from pyarrow.fs import copy_files
from servers import relay, s3_files
from support import free_port, mixed_table

from rarelab.errors import InputError
from rarelab.settings import OutputSettings
from rarelab.sources.opening import open_source
from rarelab.sources.write import Output, write_table

FRAME = mixed_table(60)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def put(bucket, s3_server):
    def upload(name):
        store = s3_files(s3_server)
        for file in [Path(name)] if Path(name).is_file() else Path(name).rglob("*"):
            if file.is_file():
                copy_files(str(file), f"{bucket[5:]}/{file}", destination_filesystem=store)
        return f"{bucket}/{name}"

    return upload


@pytest.fixture(params=["here", "s3"])
def placed(request):
    return request.getfixturevalue("put") if request.param == "s3" else str


def read(address):
    return open_source(address).whole()


def refusal(work, *arguments):
    with pytest.raises(InputError) as caught:
        work(*arguments)
    assert "s3cr3t" not in str(caught.value) and ".rarelab-" not in str(caught.value)
    return str(caught.value)


def write(url, frame=FRAME):
    Output(OutputSettings(output=url), []).write([frame])


@pytest.mark.parametrize("name", ["t.csv.gz", "t.parquet", "t.xlsx", "my é 100% #1+.csv"])
def test_an_object_is_written_and_read_as_a_file_is(bucket, name):
    write(url := f"{bucket}/scores/{name}")
    write_table(Path(name), [FRAME])
    pd.testing.assert_frame_equal(read(url), read(name))


def test_a_folder_of_parts_is_read_with_its_partitions(put):
    FRAME.to_parquet("parts", partition_cols=["count"])
    Path("parts/_SUCCESS").touch()
    pd.testing.assert_frame_equal(read(put("parts") + "/"), read("parts"))


def test_each_fault_of_a_store_is_named(bucket, put, monkeypatch):
    Path("damaged.parquet").write_text("PAR1")
    assert f"Cannot read {bucket}/damaged.parquet" in refusal(read, put("damaged.parquet"))
    assert "There is no file or folder" in refusal(read, f"{bucket}/absent.csv")
    assert "its bucket does not exist" in refusal(write, f"{bucket}x/t.csv")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "s3cr3t-but-wrong")
    for work in (read, write):
        assert "Check the credentials" in refusal(work, f"{bucket}/damaged.parquet")
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_port()}")
    assert "server can be reached" in refusal(read, f"{bucket}/t.csv")


def test_a_connection_that_drops_leaves_the_old_object(bucket, s3_server, monkeypatch):
    many = pd.DataFrame({"x": np.random.default_rng(0).random(100_000)})
    write(url := f"{bucket}/t.parquet", many)
    port = int(s3_server["AWS_ENDPOINT_URL"].rpartition(":")[2])
    with relay(port, sent=200_000) as (cut, _), monkeypatch.context() as patch:
        patch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{cut}")
        assert "Cannot write" in refusal(write, url, many + 1)
    assert read(url)["x"].tolist() == many["x"].tolist()


@contextmanager
def web_server():
    handler = partial(SimpleHTTPRequestHandler, directory=Path.cwd())
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server.server_port
        server.shutdown()


def test_a_signed_link_is_read_and_never_shown():
    write_table(Path("t.csv"), [mixed_table(20_000)])
    signed = "?X-Amz-Credential=s3cr3t&X-Amz-Signature=s3cr3t"
    with web_server() as port, relay(port, received=100_000) as (cut, _):
        source = open_source(f"http://127.0.0.1:{port}/t.csv{signed}")
        assert "404" in refusal(read, f"http://127.0.0.1:{port}/absent.csv{signed}")
        assert "Cannot read" in refusal(read, f"http://127.0.0.1:{cut}/t.csv{signed}")
    pd.testing.assert_frame_equal(source.whole(), read("t.csv"))
    assert source.name.endswith("/t.csv?***")


def test_a_delta_table_is_read_as_its_current_version(placed):
    old, new = (pd.DataFrame({"n": n, "shop": ["a b", "é/%"] * 2}) for n in (range(4), range(4, 8)))
    write_deltalake("lake", old.assign(n=-1), partition_by="shop")
    write_deltalake("lake", old, partition_by="shop", mode="overwrite")
    DeltaTable("lake").delete("n = 1")
    DeltaTable("lake").create_checkpoint()
    write_deltalake("lake", new.assign(extra=1.5), mode="append", schema_mode="merge")
    rows = read(placed("lake"))
    assert rows["extra"].notna().tolist() == [False] * 3 + [True] * 4
    expected = pd.concat([old.drop(1), new]).values.tolist()
    assert rows.sort_values("n")[["n", "shop"]].values.tolist() == expected
    partition = next(Path("lake").glob("shop=a*"))
    assert "Give the table's own folder" in refusal(read, placed(str(partition)))


@pytest.mark.parametrize("feature", ["deletionVectors", "columnMapping"])
def test_a_delta_table_that_would_be_misread_is_refused(feature):
    write_deltalake("lake", FRAME)
    features = {"readerFeatures": [feature], "writerFeatures": [feature]}
    action = {"protocol": {"minReaderVersion": 3, "minWriterVersion": 7} | features}
    Path("lake/_delta_log/00000000000000000001.json").write_text(json.dumps(action))
    assert f"uses {feature!r}, which RareLab cannot read" in refusal(read, "lake")


def test_a_delta_table_with_a_lost_file_or_without_its_reader_is_refused(monkeypatch):
    write_deltalake("lake", FRAME)
    next(Path("lake").glob("*.parquet")).unlink()
    assert "Cannot read" in refusal(read, "lake")
    monkeypatch.setitem(sys.modules, "deltalake", None)
    assert refusal(read, "lake").endswith("pip install deltalake")
