"""Steps that several jobs share."""

from tests.support.browser import enter, open_list, settle


def use_server(page, server, model, number=0):
    """Point one model card of the New audit page at a vLLM server."""
    open_list(page, "Provider", number)
    page.keyboard.type("vLLM")
    page.get_by_role("option", name="vLLM").click()
    page.get_by_role("button", name="List its models").nth(number).wait_for()
    enter(page, "Server address", server.url, number)
    open_list(page, "Model", number)
    page.keyboard.type(model)
    page.get_by_role("option", name=model).click()
    settle(page)
