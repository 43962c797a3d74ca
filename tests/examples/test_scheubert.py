from examples.scheubert import REDUCED, run
from tests.support import shared


def test_the_protocol_finds_known_markers_of_pluripotency(tmp_path):
    shared("stemcell-mouse-es-mef")
    found = run(REDUCED, tmp_path, n_jobs=1)
    assert found["classifiers"].table("accuracy").shape == (6, 3)
    assert found["classifiers"].scores["accuracy"].min() > 0.8
    assert found["selectors"].table("accuracy")[10].min() > 0.85
    assert {"Dppa5a", "Pou5f1"} <= set(found["runs"].genes.index[:10])
    hits = found["runs"].hits.loc["PluriNetWork"]
    assert hits["share"] > hits["expected"]
    assert len(found["enrichment"]) == 27
    assert (tmp_path / "ga" / "report.html").exists()
