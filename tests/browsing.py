"""Steps on a phone in a real browser."""

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def tap(page, *names):
    """Each link or button in turn, once the page that the last one asked for has come."""
    for name in names:
        page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.tap()
        expect(page.locator("[aria-busy]")).to_have_count(0)
        page.wait_for_load_state()


def sees(page, text):
    expect(page.locator("body")).to_contain_text(text)
