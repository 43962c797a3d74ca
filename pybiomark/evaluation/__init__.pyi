from .chosen_sets import batch_agreement as batch_agreement
from .chosen_sets import gene_pairs as gene_pairs
from .kendall import kendall_concordance as kendall_concordance
from .survival import compare_survival as compare_survival
