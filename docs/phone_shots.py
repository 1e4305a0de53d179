"""Makes the manual's picture of three phones, with the Chromium that is on the PATH: `make screenshots`."""

import base64
import os
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import warledger_demo
from warledger_web.invitations import path_of
from warledger_web.server import Server, Settings

PHONE = {"width": 360, "height": 660}
STEPS = [
    ("light", []),
    ("dark", ["Armies", "Mud Lane Regulars"]),
    ("light", ["Open a live battle", "Highland Pack", "Preview", "Record it", "Captain Marl", "Wound Night Howlers"]),
]


def tap(page: Page, name: str) -> None:
    found = page.get_by_role("radio", name=name).or_(page.get_by_role("button", name=name))
    found.or_(page.get_by_role("link", name=name)).first.click()
    page.wait_for_timeout(600)


def main(scratch: Path) -> None:
    campaign = warledger_demo.build(scratch / "demo.jsonl")
    campaign.pair_round("swiss", pairs=[("Mud Lane Regulars", "Ash Company")])
    (server := Server(scratch / "demo.jsonl", Settings(port=0), scratch)).start()
    with sync_playwright() as playwright:
        browser, pictures = playwright.chromium.launch(executable_path=shutil.which("chromium")), []
        for theme, steps in STEPS:
            page = browser.new_page(viewport=PHONE, color_scheme=theme)
            page.goto(server.addresses[0] + path_of(server.club.invitations.add("Grey")[1]))
            page.get_by_role("navigation").wait_for()
            for name in steps:
                tap(page, name)
            pictures.append(f'<img src="data:image/png;base64,{base64.b64encode(page.screenshot()).decode()}">')
        sheet = browser.new_page(viewport={"width": 3 * PHONE["width"] + 48, "height": PHONE["height"] + 24})
        sheet.set_content(f'<body style="margin:12px;display:flex;gap:12px;background:#8a857c">{"".join(pictures)}')
        sheet.screenshot(path=Path(__file__).parent / "images" / "phones.png")
    server.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = folder
        main(Path(folder))
