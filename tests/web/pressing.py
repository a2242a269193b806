"""What a person does with a page's buttons."""


def upload(page, button, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()
