"""Asking what if, and saving a report, on a key that may only read."""

from playwright.sync_api import expect


def choose(page, text, label):
    page.locator("li", has_text=text).get_by_role("link", name=label, exact=True).click()


def test_a_reader_combines_assumptions_and_compares_two_worlds(visitor, release):
    page = visitor.sign_in(release.as_role("READER"))
    visitor.visit("record", id="backup")
    page.get_by_role("link", name="What if it is wrong?").click()
    figures = page.locator(".figure")
    expect(figures).to_have_text(["2 beliefs differ", "1 decision differs", "1 waiting action differs"])
    expect(page.locator("section", has_text="Waiting actions")).to_contain_text("held→denied")
    choose(page, "tool:ci", "Without it")
    expect(figures.first).to_have_text("3 beliefs differ")
    expect(page.get_by_role("link", name="Retract…")).to_have_count(0)

    page.get_by_role("link", name="Compare with another world").click()
    expect(page.get_by_text("The other world")).to_be_visible()
    choose(page, "All tests pass", "If false")
    expect(figures.nth(1)).to_have_text("0 decisions differ")
    choose(page.locator("section", has_text="The other world"), "All tests pass", "Remove")
    expect(figures.nth(1)).to_have_text("1 decision differs")
    assert set(release.truths().values()) == {"SUPPORTED"}


def test_the_report_is_saved_as_a_page_that_stands_alone(visitor, release, tmp_path):
    visitor.sign_in(release.as_role("READER"))
    page = visitor.visit("record", id="migrate")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the report").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    page.goto(file.as_uri())
    expect(page.get_by_role("heading", level=1)).to_have_text("Report on the action migrate")
    expect(page.locator("tr", has_text="tool:backup")).to_contain_text("exit 0")
