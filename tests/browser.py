"""Headless Chromium with no network."""

import os
import shutil
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1400,900"
)
_OFFLINE = {"offline": True, "latency": 0, "downloadThroughput": 0, "uploadThroughput": 0}


@contextmanager
def offline_browser():
    """Fails if a page logs an error, as it does for anything that it cannot fetch."""
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not program or not driver:
        pytest.skip("chromium and chromedriver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in _FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        browser.execute_cdp_cmd("Network.enable", {})
        browser.execute_cdp_cmd("Network.emulateNetworkConditions", _OFFLINE)
        yield browser
        assert [each for each in browser.get_log("browser") if each["level"] == "SEVERE"] == []


def find(browser, xpath):
    return WebDriverWait(browser, 60, 0.05).until(lambda _: browser.find_element("xpath", xpath))


def open_item(browser, report, category, label):
    """By clicking, as a reader does. Leaves the browser inside the item's frame."""
    browser.switch_to.default_content()
    if browser.current_url.rstrip("#") == report.as_uri():
        find(browser, "//nav//nav//a").click()  # home, which is quicker than loading it again
    else:
        browser.get(report.as_uri())
    find(browser, f"//nav//a[normalize-space()='{category}']").click()
    find(browser, f"//nav//tr[td[normalize-space()='{label}']]//a").click()
    browser.switch_to.frame(find(browser, "//iframe"))


def saved(browser, path):
    """Clicks the link of this name."""
    behaviour = {"behavior": "allow", "downloadPath": str(path.parent)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", behaviour)
    find(browser, f"//a[text()='{path.name}']").click()
    return WebDriverWait(browser, 60, 0.05).until(lambda _: path.exists() and path.read_bytes())
