"""What the Polygon importer and exporter share."""

TUTORIAL = "tutorial.tex"  # the editorial, which lies among the statement's sections
LANGUAGE_NAMES = {
    "ar": "arabic",
    "de": "german",
    "en": "english",
    "es": "spanish",
    "fr": "french",
    "it": "italian",
    "ja": "japanese",
    "ko": "korean",
    "nl": "dutch",
    "pl": "polish",
    "pt": "portuguese",
    "ru": "russian",
    "sv": "swedish",
    "uk": "ukrainian",
    "vi": "vietnamese",
    "zh": "chinese",
}
