"""Bytes as text."""

import codecs
import locale
import re

from engine.data.categories import natural_key
from engine.data.table import ReadOptions
from engine.errors import InputError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = ("cp1252", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "cp950")
# As Unix and Windows name them.
_CENTRAL_EUROPEAN = re.compile(
    r"(?:pl|cs|sk|hu|sl|hr|bs|sr|ro|sq)(?:[-_]|$)|Polish|Czech|Slov|Hungar|Croat|Bosn|Serb|Roman|Alban"
)


def likely_encodings() -> tuple[str, ...]:
    """A lone £ or ñ fits the Central European code page too, so that is only for those whose language uses it."""
    language = locale.setlocale(locale.LC_CTYPE)
    return (*_UNICODE, *_CODE_PAGES, *(["cp1250"] if _CENTRAL_EUROPEAN.match(language) else []))


def all_encodings() -> list[str]:
    """The likely ones first."""
    from encodings.aliases import aliases

    others = sorted(set(aliases.values()) - {"mbcs", "rot_13", "tactis"}, key=natural_key)
    names = (*likely_encodings()[1:], *(name for name in (*others, "koi8-u", "cp874") if not name.endswith("_codec")))
    return list(dict.fromkeys(codecs.lookup(name).name for name in names))


def as_utf8(data: bytes, options: ReadOptions) -> tuple[bytes, str]:
    """With the name of the encoding that it had."""
    encoding = options.encoding
    if encoding is None:
        import chardet

        encoding = chardet.detect(
            data,
            # Plain ASCII has nothing more to tell after its first page, and reading on would double the load time.
            max_bytes=4096 if data.isascii() else len(data),
            include_encodings=_UNICODE if options.code_page else likely_encodings(),
            no_match_encoding=None if options.code_page else "cp1252",
        )["encoding"]
        encoding = encoding or options.code_page
        if encoding is None:
            raise InputError("It is a binary file, not a table in a format that TreeStep knows.")
        if encoding in ("ascii", "utf-8"):
            return data, "utf-8"
    try:
        return data.decode(encoding).removeprefix("\ufeff").encode(), codecs.lookup(encoding).name
    except (UnicodeError, LookupError) as error:
        raise InputError(f"It cannot be read as {encoding} text: {error}.") from None
