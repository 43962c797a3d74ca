"""From expression or methylation cohorts to a small gene panel that holds up on the next sample."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
