from .f_test import FTestSelector as FTestSelector
