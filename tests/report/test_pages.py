import base64
import os
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import free_port, mixed_table, mlflow_server, save_table, summary_of

NASTY = "<b>x</b> $a_$ [red] 위험"
TARGET = "[click](http://127.0.0.1/x) *label*"
QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def found(module_store):
    frame = mixed_table().replace({"fraud": "<i>fraud</i>"})
    save_table(frame.rename(columns={"a": NASTY, "label": TARGET}))
    given = ["--samplers", "cssmc,entropy_under", "--classifiers", "logistic", "--n-trials", 12]
    return summary_of("search", "--data", "table.csv", "--target", TARGET, "--folds", 3, *given)


def test_the_report_is_whole_small_offline_and_escaped(found, module_store):
    page = Path(module_store.download_artifacts(found["run_id"], "report.html")).read_text()
    assert len(page.encode()) < 2_000_000
    assert not re.search(
        r"<script|<link|<b>x|<i>|src=\"(?!data:)|href=\"(?!http://127.0.0.1:5000/#/)", page
    )
    assert "&lt;b&gt;x&lt;/b&gt;" in page and NASTY in found["output"]
    pictures = dict(re.findall(r'<figure id="(\w+)">.*?base64,([^"]+)"', page))
    assert set(pictures) == {
        *("cost", "measures", "candidates", "kept", "shift"),
        *("curves", "importance", "history", "settings", "threshold"),
    }
    texts = {
        name: "".join(ElementTree.fromstring(base64.b64decode(svg)).itertext())
        for name, svg in pictures.items()
    }
    assert "<b>x</b> $a_$" in texts["importance"]
    caught, missed = map(int, re.search(r"(\d+) caught.*?(\d+) missed", page).groups())
    assert caught / (caught + missed) == pytest.approx(found["test"]["recall"])


def test_the_ui_leads_from_the_parent_run_to_everything(found):
    from playwright.sync_api import expect, sync_playwright

    if not (browser_path := shutil.which("chromium") or shutil.which("chromium-browser")):
        assert not os.environ.get("RARELAB_REQUIRE_BROWSER"), "chromium is not on PATH"
        pytest.skip("needs chromium on PATH")
    port = free_port()
    address = re.search(r"Run: (\S+)", found["output"])[1].replace(":5000", f":{port}")
    expect.set_options(timeout=60_000)
    with mlflow_server(port), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_path, args=QUIET)
        page = browser.new_page(viewport={"width": 1_400, "height": 1_000})
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())

        def follow(title):
            page.goto(address)
            link = page.get_by_role("link", name=title, exact=True).first
            page.goto(link.evaluate("link => link.href"))

        page.goto(address)
        expect(
            page.get_by_text(f"Ship logistic regression, {found['best']['sampler']}").first
        ).to_be_visible()
        expect(page.get_by_text(TARGET).first).to_be_attached()
        assert page.get_by_role("link", name="click").count() == 0
        follow("Compare the top trials")
        expect(page.get_by_text("Comparing 10 Runs").first).to_be_visible()
        follow("Model version 1")
        expect(page.get_by_text("Test scores: PR-AUC").first).to_be_visible()
        follow("Report")
        expect(page.frame_locator("iframe").get_by_text("On the test rows")).to_be_visible()
        browser.close()
