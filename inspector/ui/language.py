"""The window's language: the user's choice, or else the system's."""

from functools import cache

from PySide6.QtCore import QT_TRANSLATE_NOOP, QCoreApplication, QLibraryInfo, QLocale, QTranslator

from inspector.settings.folders import resource
from inspector.settings.translations import use_language
from inspector.ui.preferences import preferences

ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "zh_CN": "简体中文"}


def chosen_language() -> str | None:
    chosen = preferences().value("language")
    return chosen if isinstance(chosen, str) and chosen in LANGUAGES else None


def choose_language(language: str | None) -> None:
    preferences().setValue("language", language or "system")


def restart_notice() -> str:
    """In the language just chosen, since its reader may know no other."""
    said = str(QT_TRANSLATE_NOOP("language", "The language changes the next time you start Memory Inspector."))
    translator = QTranslator()
    translator.load(chosen_language() or _system_language(), str(resource("translations")))
    return translator.translate("language", said) or said


def install_language() -> str | None:
    """Translate whatever is made from now on. Returns the language, or None for English."""
    language = chosen_language() or _system_language()
    translated = None if language == ENGLISH else language
    use_language(translated)
    files = (
        (f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)),
        (language, str(resource("translations"))),
    )
    for translator, (name, folder) in zip(_translators(), files, strict=True):
        QCoreApplication.removeTranslator(translator)
        if translated and translator.load(name, folder):
            QCoreApplication.installTranslator(translator)
    return translated


@cache
def _translators() -> tuple[QTranslator, QTranslator]:
    """Qt's own words, and ours."""
    return QTranslator(), QTranslator()


def _system_language() -> str:
    shipped = {_kind(QLocale(language)): language for language in LANGUAGES}
    wanted = (_kind(QLocale(name)) for name in QLocale.system().uiLanguages())
    return next((shipped[kind] for kind in wanted if kind in shipped), ENGLISH)


def _kind(locale: QLocale) -> tuple[QLocale.Language, QLocale.Script]:
    return locale.language(), locale.script()
