"""Why a request is refused. The messages reach the caller, so they name fields and limits and quote no stored text."""


class Refusal(Exception):
    pass


class BadInput(Refusal):
    pass


class Unauthenticated(Refusal):
    pass


class Forbidden(Refusal):
    pass


class NotFound(Refusal):
    pass


class Conflict(Refusal):
    pass


class TooLarge(Refusal):
    pass


class TooMuchWaiting(Refusal):
    pass


class Unavailable(Refusal):
    """Trying again later may work."""


class Damaged(Unavailable):
    """Something that was stored can no longer be read."""

    def __init__(self, what: str) -> None:
        super().__init__(f"{what}; restore a backup, or erase the user")
