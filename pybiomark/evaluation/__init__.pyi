from .estimate import Estimate as Estimate
from .kendall import kendall_concordance as kendall_concordance
from .survival import compare_survival as compare_survival
