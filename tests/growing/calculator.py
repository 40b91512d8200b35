"""A calculator for printed lines. It knows nothing but their text."""

import re
from decimal import Decimal, getcontext

from engine.explain.formula import as_text

getcontext().prec = 60
_NUMBER = r"\d+(?:\.\d+)?(?:e[-+]\d+)?"


def evaluated(text, **letters):
    code = re.sub(r"(?<=\d),(?=\d{3})", "", text).replace("−", "-").replace("×", "*").replace("÷", "/")
    code = re.sub(rf"(log₂|ln) ({_NUMBER}/{_NUMBER})", lambda found: f"* {found[1][:2]}({found[2]})", code)
    code = re.sub(rf"√({_NUMBER})", r"√(\1)", code).replace("z √", "z * √").replace("f (", "f * (").replace("√", "root")
    code = re.sub(_NUMBER, r'D("\g<0>")', re.sub(r"(\d)n", r"\1*n", code)).replace("²", "**2")
    functions = {"D": Decimal, "lo": lambda x: x.ln() / Decimal(2).ln(), "ln": Decimal.ln, "root": Decimal.sqrt}
    return eval(code, functions, letters)


def assert_adds_up(lines):
    """Every side of every line that is arithmetic rounds to the printed result. Returns how many there were."""
    letters, count = {}, 0
    for text in map(as_text, lines):
        if text.startswith("n = "):
            letters = {name: Decimal(value) for name, value in re.findall(rf"(\w+) = ({_NUMBER})", text)}
        elif " = " in text:
            name, *sides, result = text.split(" = ")
            printed = letters[name] = Decimal(result.replace(",", "").replace("−", "-"))
            if name == "Weighted" and len(sides) == 2 and "more" not in text:
                for product, value in zip(*(side.split(" + ") for side in sides), strict=True):
                    last_place = Decimal(10) ** evaluated(value).as_tuple().exponent
                    assert abs(evaluated(product) - evaluated(value)) < last_place / 2, text
            for side in sides:
                if not re.search(r"H\(|more|Σ", side):
                    half = Decimal(10) ** printed.as_tuple().exponent / 2
                    assert abs(evaluated(side, **letters) - printed) < half, text
                    count += 1
    return count
