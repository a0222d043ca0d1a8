"""Retakes the screenshots in docs/images from `humaninv demo`: python docs/screenshots.py

Needs the `test` extra and Chromium. The pages look as they do in the docs when the fonts Inter and
Charis SIL are installed (on Debian, fonts-inter and fonts-sil-charis).
"""

import os
import shutil
import subprocess
import sys
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

IMAGES = Path(__file__).with_name("images")
HUMANINV = Path(sys.executable).with_name("humaninv")
WIDTH, SCALE = 1140, 1.5


def save(tab, name, height):
    tab.set_viewport_size({"width": WIDTH, "height": height})
    tab.mouse.move(0, 0)
    picture = Image.open(BytesIO(tab.screenshot())).convert("RGB")
    # A palette makes the file a third of the size.
    picture.quantize(method=Image.Quantize.MAXCOVERAGE).save(IMAGES / f"{name}.png", optimize=True)


def take(link):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(device_scale_factor=SCALE)
        tab.goto(link)
        tab.get_by_role("link", name="How do we come to know things?").click()
        tab.wait_for_load_state()
        expect(tab.locator("[data-busy]")).to_have_count(0, timeout=120_000)
        save(tab, "assignment", 1150)
        assignment = tab.url
        tab.get_by_role("link", name="Dalia Marsh").click()
        tab.wait_for_load_state()
        save(tab, "report", 1560)
        tab.goto(f"{assignment}/threshold?bst=0.35")
        save(tab, "threshold", 670)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        # Only the model is passed on, so that no real database gets the sample course.
        own = {name: value for name, value in os.environ.items() if "HUMANINV_" not in name}
        own |= {"HUMANINV_DATA_DIR": folder, "HUMANINV_MODEL": os.getenv("HUMANINV_MODEL", "")}
        command = [HUMANINV, "demo", "--port", "0"]
        with subprocess.Popen(command, env=own, stdout=subprocess.PIPE, text=True) as demo:
            try:
                take(next(line.split()[-1] for line in demo.stdout if "one-time link" in line))
            finally:
                demo.terminate()
