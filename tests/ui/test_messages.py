"""The message over the foot of the window."""


def test_good_news_leaves_by_itself_and_an_error_stays(window):
    banner = window.main.banner
    banner.leaving.setInterval(10)
    window.shell.notify("Saved", "good")
    window.until(banner.isHidden)

    window.shell.notify("Saved", "good")
    window.shell.notify("Failed", "bad")
    window.wait(0.1)
    assert banner.isVisible()
