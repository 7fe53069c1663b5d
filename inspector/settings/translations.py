"""The shipped translations, which are Qt Linguist files."""

from inspector.model.language import use_phrases
from inspector.settings.folders import resource


def use_language(language: str | None) -> None:
    """Make `tr` speak this language, or English for None. Its phrases are the file's context without a name."""
    if language is None:
        use_phrases({})
        return
    from xml.etree import ElementTree

    contexts = ElementTree.parse(resource("translations", f"{language}.ts")).iter("context")
    messages = (message for context in contexts if not context.findtext("name") for message in context.iter("message"))
    pairs = ((message.findtext("source"), message.findtext("translation")) for message in messages)
    use_phrases({source: translation for source, translation in pairs if source and translation})
