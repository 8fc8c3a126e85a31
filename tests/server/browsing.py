"""What a reader does on the page."""

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}


def opened(browser, address, **device):
    """The page, which must raise no error and ask for nothing but its own server's."""
    page, errors, requests = browser.new_page(**device), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: "Policy" in message.text and errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    yield page
    page.close()
    assert not errors
    assert requests and all(url.startswith(address + "/") for url in requests)


def heading(page, name):
    return page.get_by_role("heading", name=name, exact=True)


def letter_boxes(mark):
    return mark.evaluate(
        """mark => [...mark.textContent].map((_, at) => {
            const range = new Range();
            range.setStart(mark.firstChild, at);
            range.setEnd(mark.firstChild, at + 1);
            return range.getBoundingClientRect().toJSON();
        })"""
    )


def link(page, text):
    page.get_by_label("Text").fill(text)
    page.get_by_role("button", name="Link", exact=True).click()


def select(page, words):
    """Ask for the decision on the first place of these words in the text box."""
    page.get_by_label("Text").evaluate(
        """(field, words) => {
            const start = field.value.indexOf(words);
            field.focus();
            field.setSelectionRange(start, start + words.length);
        }""",
        words,
    )
    page.get_by_role("button", name="Explain selection").click()


def explore(page, name):
    page.get_by_label("Title or word").fill(name)
    page.keyboard.press("Enter")
