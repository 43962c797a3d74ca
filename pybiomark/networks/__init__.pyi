from .classifier import BayesianNetwork as BayesianNetwork
from .concordance_selector import ConcordanceSelector as ConcordanceSelector
from .mixture import ConcordanceMixture as ConcordanceMixture
from .selector import NetworkSelector as NetworkSelector
from .simulation import simulate_cohorts as simulate_cohorts
