"""A selector with its classifier, from the names or estimators that a user gives."""

from dataclasses import dataclass
from typing import Any

from pybiomark._core.errors import InputError
from pybiomark._core.options import as_list, one_of
from pybiomark.classification.base import Classifier
from pybiomark.panel.names import CLASSIFIERS, SELECTORS, load, look_up
from pybiomark.selection.base import Selector, with_settings
from pybiomark.selection.foreign import ForeignSelector

DEFAULT_SELECTOR = "forward"


@dataclass(frozen=True)
class Method:
    """An unfitted selector and classifier, under the name that tables show."""

    name: str
    selector: Selector
    classifier: Classifier

    @property
    def is_parallel(self) -> bool:
        """Whether the selector spreads its own work over the cores."""
        return "n_jobs" in self.selector.get_params(deep=False)

    @property
    def needs_ratios(self) -> bool:
        """Whether it was set to compare genes within a sample."""
        return bool(getattr(self.selector, "ratios", False))


def _by_name(estimator: Any, random_state: int | None) -> Any:
    # Panels are judged by balanced accuracy, whatever an estimator's paper did.
    return with_settings(estimator, random_state=random_state, balanced=True)


def name_in(table: dict[str, str], estimator: Any) -> str:
    """An estimator's name in a table of paths, or else that of its class."""
    path = f"{type(estimator).__module__}:{type(estimator).__name__}".removeprefix("pybiomark.")
    return next((name for name in table if table[name] == path), type(estimator).__name__)


def classifier_of(classifier: str | Classifier, random_state: int | None) -> Classifier:
    """A classifier by name, or the user's own with its settings untouched."""
    if isinstance(classifier, str):
        made = look_up(CLASSIFIERS, classifier, "classifier")()
        return _by_name(made, random_state)
    if not isinstance(classifier, Classifier):
        raise InputError(
            f"{type(classifier).__name__} cannot be stored in a panel file. Use a classifier of "
            f"pybiomark.classification, or one of these names: {', '.join(CLASSIFIERS)}."
        )
    return classifier


def method_of(
    selector: Any = None, classifier: str | Classifier | None = None, random_state: int | None = 0
) -> Method:
    """Resolve names. The seed goes to what is given by name; an estimator keeps its own."""
    if selector is None or isinstance(selector, str):
        name = one_of(selector or DEFAULT_SELECTOR, SELECTORS, "selector")
        selector = _by_name(load(SELECTORS[name].path)(), random_state)
    else:
        name = name_in({name: entry.path for name, entry in SELECTORS.items()}, selector)
        if not hasattr(selector, "get_support"):
            raise InputError(
                f"{selector!r} is not a selector. Give a scikit-learn feature selector, or one "
                f"of these names: {', '.join(SELECTORS)}."
            )
        if not isinstance(selector, Selector):
            selector = ForeignSelector(selector)
    partner = SELECTORS[name if name in SELECTORS else DEFAULT_SELECTOR].classifier
    chosen = partner if classifier is None else classifier
    return Method(name, selector, classifier_of(chosen, random_state))


def methods_of(
    selectors: Any, classifier: str | Classifier | None, random_state: int | None
) -> list[Method]:
    """As `method_of` for one selector or a list. Names that repeat are numbered."""
    methods: dict[str, Method] = {}
    for number, selector in enumerate(as_list(selectors) or [None], start=1):
        method = method_of(selector, classifier, random_state)
        name = f"{method.name}_{number}" if method.name in methods else method.name
        methods[name] = Method(name, method.selector, method.classifier)
    return list(methods.values())
