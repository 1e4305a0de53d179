"""Makes the manual's screenshots, and the README's recording, from the demo: `make screenshots`."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from warledger_tui.app.main import Warledger

SIZE = (120, 36)
SHOTS = {
    "roster": ["down"] * 6,
    "history": ["2", *["left_square_bracket"] * 3],
    "report": ["b", "down", "w", "enter", "2", "enter", "1", "enter", "enter", "2", "right", "1"],
    "roll": ["d", "3", "1"],
}
DEMOS = {"roll": "mordheim"}
TOUR_SIZE = (112, 30)
SECONDS_A_FRAME = 3
TOUR = {
    "A made-up season": [],
    "Enter opens a unit": ["enter"],
    "Each figure has its trail": ["down"] * 3,
    "u undoes a purchase, however old": ["u"],
    "x shows what once counted": ["x"],
    "2 replays the history": ["escape", "2", *["left_square_bracket"] * 3],
}


async def shoot(steps: dict[str, list[str]], demo: str, size: tuple[int, int]) -> list[str]:
    """A picture after each step's keys, under its title."""
    app, pictures = Warledger(demo=demo), []
    async with app.run_test(size=size) as pilot:
        while not app.is_open:
            await pilot.pause(0.05)
        for title, keys in steps.items():
            await pilot.pause(0.2)
            await pilot.press(*keys)
            await pilot.pause(0.3)
            # Without its web fonts, the picture needs no network.
            pictures.append(re.sub(r"@font-face \{.*?\}\s*", "", app.export_screenshot(title=title), flags=re.DOTALL))
    return pictures


def in_turn(frames: list[str]) -> str:
    """One picture that shows each frame in turn, and only the first to a reader who has asked for less motion."""
    style = f"""
        .frame + .frame {{ visibility: hidden }}
        .frame {{ animation: turn {SECONDS_A_FRAME * len(frames)}s step-end infinite }}
        @keyframes turn {{ 0% {{ visibility: visible }} {100 / len(frames):.3f}%, 100% {{ visibility: hidden }} }}
        @media (prefers-reduced-motion) {{ .frame {{ animation: none }} }}
    """
    groups = [
        f'<g class="frame" style="animation-delay: {SECONDS_A_FRAME * number}s">{frame}</g>'
        for number, frame in enumerate(frames)
    ]
    opening_tag = frames[0][: frames[0].index(">") + 1]
    return f"{opening_tag}<style>{style}</style>{''.join(groups)}</svg>\n"


if __name__ == "__main__":
    images = Path(__file__).parent / "images"
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update({f"XDG_{kind}_HOME": scratch for kind in ("DATA", "CONFIG", "STATE")})
        for name, keys in SHOTS.items():
            (picture,) = asyncio.run(shoot({"Warledger": keys}, DEMOS.get(name, "warzone"), SIZE))
            (images / f"{name}.svg").write_text(picture, "utf-8")
        (images / "tour.svg").write_text(in_turn(asyncio.run(shoot(TOUR, "warzone", TOUR_SIZE))), "utf-8")
