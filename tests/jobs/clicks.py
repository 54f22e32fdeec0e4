"""Steps that several jobs share."""

from tests.support.browser import settle


def enter(page, label, value, number=0):
    field = page.get_by_label(label, exact=True).and_(page.locator("input")).nth(number)
    field.fill(str(value))
    field.press("Enter")
    settle(page)


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def use_server(page, server, model, number=0):
    """Point one model card of the New audit page at a vLLM server."""
    page.get_by_role("combobox", name="Provider").nth(number).click()
    page.keyboard.type("vLLM")
    page.get_by_role("option", name="vLLM").click()
    page.get_by_role("button", name="List its models").nth(number).wait_for()
    enter(page, "Server address", server.url, number)
    page.get_by_role("combobox", name="Model").nth(number).click()
    page.keyboard.type(model)
    page.get_by_role("option", name=model).click()
    settle(page)
