from .embedded import leukaemia as leukaemia
