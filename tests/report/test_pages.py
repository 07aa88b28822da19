import base64
import os
import re
import shutil
from xml.etree import ElementTree

import mlflow
import pytest
from support import free_port, mixed_table, mlflow_server, save_table, summary_of

NASTY = "<b>x</b> $a_$ [red] 위험"
TARGET = "[click](http://127.0.0.1/x) *label*"
QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def server(module_store):
    with mlflow_server(port := free_port()), pytest.MonkeyPatch.context() as patch:
        patch.setenv("MLFLOW_TRACKING_URI", address := f"http://127.0.0.1:{port}")
        yield address


@pytest.fixture(scope="module")
def found(server):
    frame = mixed_table().replace({"fraud": "<i>fraud</i>"})
    save_table(frame.rename(columns={"a": NASTY, "label": TARGET}))
    given = ["--samplers", "cssmc,entropy_under", "--classifiers", "logistic", "--n-trials", 10]
    return summary_of("search", "--data", "table.csv", "--target", TARGET, "--folds", 3, *given)


def report_of(found):
    return mlflow.artifacts.load_text(f"runs:/{found['run_id']}/report.html")


def test_the_report_is_whole_small_offline_and_escaped(found, server):
    page = report_of(found)
    assert len(page.encode()) < 2_000_000
    assert not re.search(rf'<script|<link|<b>x|<i>|src="(?!data:)|href="(?!{server}/#/)', page)
    assert "&lt;b&gt;x&lt;/b&gt;" in page and NASTY in found["output"]
    pictures = dict(re.findall(r'<figure id="(\w+)">.*?base64,([^"]+)"', page))
    assert set(pictures) == {
        *("rows", "course", "measures", "candidates", "kept", "quotas", "shift"),
        *("curves", "importance", "dependence", "settings", "threshold"),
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

    address = re.search(r"Run: (\S+)", found["output"])[1]
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_path, args=QUIET)
        page = browser.new_page(viewport={"width": 1_400, "height": 1_000})
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())

        def visit(link):
            if "compare-runs" in page.url and "compare-runs" in link:
                page.goto("about:blank")  # or the UI fetches none of the new runs
            page.goto(link)

        def follow(title):
            visit(links[title])

        page.goto(address)
        expect(page.get_by_text(re.search(r"Ship [^.]+", found["output"])[0]).first).to_be_visible()
        expect(page.get_by_text(TARGET).first).to_be_attached()
        assert page.get_by_role("link", name="click").count() == 0
        links = dict(page.get_by_role("link").evaluate_all("a => a.map(l => [l.text, l.href])"))
        follow("Top trials")
        expect(page.get_by_text("Comparing 10 Runs").first).to_be_visible()
        for title, settings in (
            ("CSSMC", ["clusters", "sample_size"]),
            ("Entropy undersampling", ["bins", "log10_epsilon"]),
        ):
            follow(f"{title} trials")
            expect(page.locator(".axis-title").first).to_be_visible()
            for name in settings:  # the UI opens on the first three that differ
                axis = page.locator(f'.axis-title[data-unformatted="{name}"]')
                if not axis.count():
                    page.get_by_role("tabpanel").get_by_role("combobox").first.focus()
                    page.keyboard.type(name)
                    page.keyboard.press("Enter")
                    page.keyboard.press("Escape")
                expect(axis).to_be_visible()
        candidates = next(link for title, link in links.items() if title.endswith("(cssmc)"))
        visit(candidates)
        page.get_by_role("tab", name="Scatter Plot").click()
        for axis, name in (("X-axis:", "kl"), ("Y-axis:", "f1")):
            page.get_by_role("combobox", name=axis).click()
            page.get_by_role("option", name=name, exact=True).click()
        expect(page.locator(".xtitle")).to_have_text("kl")
        count = candidates.partition("&")[0].count("%2C") + 1
        expect(page.locator(".ytitle")).to_have_text("f1")
        plot = page.locator(".js-plotly-plot", has=page.locator(".xtitle"))
        assert plot.evaluate("plot => plot.data[0].x.length") == count == 10  # drawn on a canvas
        follow("The best of the undersamplers")
        expect(page.get_by_text("Comparing 3 Runs").first).to_be_visible()
        follow(f"Model version {found['model_uri'].rpartition('/')[2]}")
        expect(page.get_by_text("Needs: 4 columns").first).to_be_visible()
        visit(page.get_by_role("link", name="Report", exact=True).evaluate("link => link.href"))
        expect(page.frame_locator("iframe").get_by_text("How good is the model?")).to_be_visible()
        page.set_viewport_size({"width": 390, "height": 800})
        page.set_content(report_of(found))
        widths = page.locator("img").evaluate_all("all => all.map(i => i.width / i.naturalWidth)")
        assert min(widths) > 0.85 and page.evaluate("document.body.scrollWidth") <= 390
        for table in page.locator(".scroll").all():  # the deciding figure is in the second column
            name, figure = (table.locator("td").nth(place) for place in (0, 1))
            assert (box := figure.bounding_box())["x"] + box["width"] <= 390
            before = name.bounding_box()["x"]
            table.evaluate("table => table.scrollLeft = 1000")
            assert name.bounding_box()["x"] == pytest.approx(before, abs=1)
        browser.close()
