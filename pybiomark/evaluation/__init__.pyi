from .estimate import Estimate as Estimate
from .survival import compare_survival as compare_survival
