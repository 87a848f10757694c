"""What stops the interpreter."""


class Fault(Exception):
    """A fault in the program or its data."""


def refuse_huge(count: int) -> None:
    if count > 20_000_000:
        raise Fault(f"{count} values are too many for the reference's memory")
