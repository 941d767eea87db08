from sketchweb import refusals


class Refusal(refusals.Refusal):
    """A well-formed request that the campaign's state does not allow."""

    def __init__(self, message: str, status: int = 409) -> None:
        super().__init__(message)
        self.status_code = status
