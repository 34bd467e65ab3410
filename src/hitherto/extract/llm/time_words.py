"""Time words as the resolver needs them: in English, and no finer than the message said."""

import calendar
import re
import unicodedata

# German, Spanish, French, Italian, Dutch, Portuguese and Russian.
_MONTHS = {
    "january": "januar jänner enero janvier gennaio januari janeiro январь января январе",
    "february": "februar febrero février febbraio februari fevereiro февраль февраля феврале",
    "march": "märz marzo mars maart março март марта марте",
    "april": "abril avril aprile апрель апреля апреле",
    "may": "mai mayo maggio mei maio май мая мае",
    "june": "juni junio juin giugno junho июнь июня июне",
    "july": "juli julio juillet luglio julho июль июля июле",
    "august": "agosto août augustus август августа августе",
    "september": "septiembre septembre settembre setembro сентябрь сентября сентябре",
    "october": "oktober octubre octobre ottobre outubro октябрь октября октябре",
    "november": "noviembre novembre novembro ноябрь ноября ноябре",
    "december": "dezember diciembre décembre dicembre dezembro декабрь декабря декабре",
}
_OTHER_WORDS = {
    "yesterday": "gestern ayer hier ieri gisteren ontem вчера 昨日 昨天 어제",
    "today": "heute hoy aujourd'hui oggi vandaag hoje сегодня 今日 今天 오늘",
    "tomorrow": "demain domani amanhã завтра 明日 明天 내일",
    "last year": "去年 昨年 작년",
    "this year": "今年 올해",
    "next year": "来年 明年 내년",
    "last month": "先月 上个月 지난달",
    "next month": "来月 下个月 다음달",
    "since": "seit ab desde depuis dal da sinds с",
    "until": "bis hasta jusqu'en até tot до",
    "in": "im en em nel в",
    "": "am de del el le il году года",
}
_ENGLISH = {
    word: english for english, words in (_MONTHS | _OTHER_WORDS).items() for word in words.split()
}
_COUNTED_DATE = re.compile(r"(\d{4}) ?[年년] ?(?:(\d\d?) ?[月월] ?(?:(\d\d?) ?[日号일])?)?")
_ISO_DAY = re.compile(r"([1-9]\d{3})-(0[1-9]|1[0-2])-(\d\d)(T00:00(?::00(?:\.0+)?)?Z?)?")


def in_english(words: str) -> str:
    """Word for word. One that is not listed stays, so that the resolver refuses the phrase.

    >>> in_english("seit März 2021"), in_english("2019年3月")
    ('since march 2021', '2019-03')
    """
    text = unicodedata.normalize("NFKC", words).casefold().replace("’", "'")
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    if counted := _COUNTED_DATE.fullmatch(text):
        return "-".join(part.zfill(2) for part in counted.groups() if part)
    return " ".join(filter(None, (_ENGLISH.get(word, word) for word in text.split())))


def unpadded(words: str, message: str) -> str:
    """An ISO date without the first or last day that a model added to a month or a year.

    >>> unpadded("2019-01-01", "since 2019"), unpadded("2019-01-01", "since 1 Jan 2019")
    ('2019', '2019-01-01')
    """
    if not (iso := _ISO_DAY.fullmatch(words)):
        return words
    year, month, day = map(int, iso.groups()[:3])
    numbers = {int(number) for number in re.findall(r"(?<!\d)\d{1,4}(?!\d)", message)}
    said = {_ENGLISH.get(word, word) for word in re.findall(r"\w+", message.casefold())}
    is_edge = day in (1, calendar.monthrange(year, month)[1])
    if not is_edge or year not in numbers or day in numbers or "first" in said:
        return words[:10]
    name = list(_MONTHS)[month - 1]
    names_month = month in numbers or not said.isdisjoint({name, name[:3]})
    return words[:4] if (month, day) in ((1, 1), (12, 31)) and not names_month else words[:7]
