"""The exceptions and the warning that pybiomark raises on purpose."""


class PybiomarkError(Exception):
    """A problem that the user can mend; the message names the cause and the remedy."""


class InputError(PybiomarkError, ValueError):
    """Data, a file or an option that cannot be used."""


class RError(PybiomarkError, RuntimeError):
    """R stopped with an error."""


class RUnavailableError(RError):
    """R, rpy2 or a needed R package is missing."""


class PybiomarkWarning(UserWarning):
    """The work went on, but its result may mislead."""
