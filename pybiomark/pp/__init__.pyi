from .collapsing import collapse_probes as collapse_probes
from .detection import filter_detected as filter_detected
from .merging import merge as merge
from .methylation import annotate_probes as annotate_probes
from .methylation import m_values as m_values
from .methylation import merge_replicates as merge_replicates
from .methylation import methylation_measures as methylation_measures
from .standardising import standardise as standardise
