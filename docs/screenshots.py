"""Makes the manual's screenshots from the demo: `make screenshots`."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from warledger_tui.app.main import Warledger

SIZE = (100, 28)
SHOTS = {
    "roster": [],
    "sheet": ["down", "enter", *["down"] * 4],
    "history": ["2", *["left_square_bracket"] * 3],
    "report": ["b", "down", *["down"] * 2, "space", "w", "enter", "3", "right", "1", "enter", "2", "enter", "space"],
    "roll": ["d", "3", "1"],
}
DEMOS = {"roll": "mordheim"}


async def shoot(keys: list[str], demo: str) -> str:
    app = Warledger(demo=demo)
    async with app.run_test(size=SIZE) as pilot:
        while not app.is_open:
            await pilot.pause(0.05)
        await pilot.pause(0.2)
        await pilot.press(*keys)
        await pilot.pause(0.3)
        # Without its web fonts, the picture needs no network.
        return re.sub(r"@font-face \{.*?\}\s*", "", app.export_screenshot(title="Warledger"), flags=re.DOTALL)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update({f"XDG_{kind}_HOME": scratch for kind in ("DATA", "CONFIG", "STATE")})
        for name, keys in SHOTS.items():
            (Path(__file__).parent / "images" / f"{name}.svg").write_text(
                asyncio.run(shoot(keys, DEMOS.get(name, "warzone"))), "utf-8"
            )
