from .folds import Fold as Fold
from .folds import make_folds as make_folds
from .loop import run_folds as run_folds
from .samples import Samples as Samples
