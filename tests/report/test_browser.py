import shutil

import pytest

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")


@pytest.fixture(scope="module")
def opened(published):
    """The page with everything unfolded, and the requests that it made."""
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        # The page's own policy would hide the faults that these tests look for.
        page = browser.new_page(bypass_csp=True, offline=True)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((published / "report.html").as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        yield page, requests
        browser.close()


@pytest.mark.parametrize("width", [320, 768, 1400])
def test_nothing_overflows_sideways(opened, width):
    page, _ = opened
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_page_asks_for_nothing_but_itself(opened):
    page, requests = opened
    assert [url for url in requests if not url.startswith("data:")] == [page.url]


def test_every_figure_shows(opened, published):
    page, _ = opened
    shown = page.evaluate("[...document.images].filter(image => image.naturalWidth).length")
    assert shown == len(list(published.glob("figures/*.svg"))) > 0


def test_users_markup_is_text(opened, odd_names):
    page, _ = opened
    assert page.locator("b, script, [onerror]").count() == 0
    text = page.inner_text("body")
    assert all(name in text for name in odd_names)
