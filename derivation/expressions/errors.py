"""What can go wrong before a step has a verdict."""


class InputError(ValueError):
    """The input cannot be read as exact mathematics. The message names the cause and the cure."""


class OutOfScope(Exception):
    """The step uses something that the checker has no rule for."""


class TooLarge(OutOfScope):
    """The step is past one of the stated size limits."""


class CheckerBug(RuntimeError):
    """The rules proved a step that the numbers refute, so one of the two is wrong."""


class PastLimit(InputError):
    """The input is past a stated limit of size or depth, so it is not read at all."""


class Contradiction(InputError):
    """The conditions cannot all hold."""
