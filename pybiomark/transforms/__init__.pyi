from .combat import ComBat as ComBat
from .methylation import MethylationMeasures as MethylationMeasures
from .quantile import Quantile as Quantile
from .ranks import Ranks as Ranks
from .rma import RMA as RMA
from .standardise import Standardise as Standardise
