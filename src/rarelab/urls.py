"""Keeping the passwords of URLs off the screen, and out of all that is logged or stored.

SQLAlchemy is imported only once there is a URL, because it would slow down every command's start.
"""

import re

_URL = re.compile(r"\w[\w+]*://\S+")
_QUOTED_URL = re.compile(r"\w[\w+]*://[^\s']+")
# In a query string or a connection string, which may itself be percent-encoded.
_SECRET_VALUE = re.compile(
    r"(password|passwd|passphrase|pwd|token|secret|signature|credentials?|\bsig"
    r"|(?:access|account|api|private|secret)_?key)"
    r"(=|%3D)(?:\{[^}]*\}|[^\s&;])+",
    re.IGNORECASE,
)
# All parts of a signed query string are hidden, as some name the key that has signed it.
_SIGNED_QUERY = re.compile(r"\?(?:[^?]*[&-])?(?:signature|sig)=.*", re.IGNORECASE)
_PASSWORD_IN_SQL = re.compile(r"\b(password=)[^\s';]+(?=[^']*'(?:[^']*'[^']*')*[^']*$)", re.I)


def redact(text: str) -> str:
    """Hide the passwords of any URLs in a text."""
    return _SECRET_VALUE.sub(r"\1\2***", _URL.sub(lambda url: without_password(url[0]), text))


def redact_sql(query: str) -> str:
    """Hide the passwords in a query's strings, such as those of dblink. Its columns stay."""
    hidden = _QUOTED_URL.sub(lambda url: without_password(url[0]), query)
    return _PASSWORD_IN_SQL.sub(r"\1***", hidden)


def without_password(url: str) -> str:
    """Return one URL as it may be shown. Any other text is returned as it is."""
    if not _URL.match(url):
        return url
    from sqlalchemy import make_url

    url = _SECRET_VALUE.sub(r"\1\2***", _SIGNED_QUERY.sub("?***", url))
    # The parser ends a password at its first @, but people leave that sign unescaped.
    credentials, at, place = url.rpartition("@")
    if not at or (parsed := make_url(credentials.replace("@", "%40") + at)).password is None:
        return url
    return f"{parsed.drivername}://{parsed.username}:***@{place}"


def is_misread(database_url: str) -> bool:
    """Tell whether a driver would take part of the password for the host, and so quote it."""
    if "@" not in database_url or not _URL.match(database_url):
        return False
    from sqlalchemy import make_url

    try:
        parsed = make_url(database_url)
    except ValueError:  # its port is not a number
        return True
    return parsed.password is not None and "@" in f"{parsed.host}{parsed.database}"
