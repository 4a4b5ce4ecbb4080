"""The errors that callers see. Each message says what went wrong and what to do about it."""

from typing import ClassVar


class BeliefGraphError(Exception):
    """An expected failure. `code` is what GraphQL reports as `extensions.code`."""

    code: ClassVar[str] = "INTERNAL"


class BadInput(BeliefGraphError):
    """The request can never succeed as it stands."""

    code = "BAD_INPUT"


class NotFound(BeliefGraphError):
    """The request names something that doesn't exist, or that the key may not see."""

    code = "NOT_FOUND"


class Unauthenticated(BeliefGraphError):
    """The key is missing, unknown or revoked."""

    code = "UNAUTHENTICATED"


class Forbidden(BeliefGraphError):
    """The key lacks the authority for the request."""

    code = "FORBIDDEN"


class Conflict(BeliefGraphError):
    """The request disagrees with what is stored."""

    code = "CONFLICT"


class LimitExceeded(BeliefGraphError):
    """The request is past one of the stated limits."""

    code = "LIMIT_EXCEEDED"


class ReplyTooLarge(BeliefGraphError):
    """A mutation ran, and then its reply went past a limit. Repeating it would write again."""

    code = "REPLY_TOO_LARGE"


class Unavailable(BeliefGraphError):
    """Something that the request needs is down or missing. Trying again later may work."""

    code = "UNAVAILABLE"
