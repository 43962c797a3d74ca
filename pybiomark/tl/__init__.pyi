from .discovery import discover as discover
from .discovery_result import Discovery as Discovery
from .panel_fitting import fit_panel as fit_panel
from .result import Result as Result
