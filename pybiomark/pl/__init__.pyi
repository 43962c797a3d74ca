from .gene_sets import enrichment as enrichment
from .gene_sets import enrichment_sweep as enrichment_sweep
from .gene_sets import panel_on_network as panel_on_network
from .survival import kaplan_meier as kaplan_meier
