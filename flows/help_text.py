"""What the commands' help pages share."""


def examples(*commands: str) -> str:
    """An epilog whose lines are not wrapped, so that each can be copied."""
    return "\n".join(
        ["\b", "Examples:" if commands[1:] else "Example:", *(f"  {c}" for c in commands)]
    )
