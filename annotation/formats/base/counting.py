"""The numbers of lists and notes, in the forms that Word names: lowerLetter, upperRoman."""

from string import ascii_lowercase

ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
SERIES = {"decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳", "chineseCounting": "一二三四五六七八九十"}


def spell(number: int, form: str) -> str:
    if form == "none":
        return ""
    if not 0 < number < 4000:
        return str(number)
    text = f"{number:02}" if form == "decimalZero" else str(number)
    if form.endswith("Letter") or form == "chicago":  # after z comes aa, and then bb
        signs = "*†‡§" if form == "chicago" else ascii_lowercase
        times, place = divmod(number - 1, len(signs))
        text = signs[place] * (times + 1)
    elif form.endswith("Roman"):
        text = ""
        for letters, worth in ROMAN.items():
            times, number = divmod(number, worth)
            text += letters * times
    elif form == "ordinal":
        text += "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    elif number <= len(SERIES.get(form, "")):
        text = SERIES[form][number - 1]
    return text.upper() if form.startswith("upper") else text
