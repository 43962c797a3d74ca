import numpy as np
import pytest
import scipy.sparse

import pybiomark as pb
from pybiomark.transforms.scale import detect_scale
from tests.support import shared


@pytest.mark.parametrize(
    ("folder", "name", "expected"),
    [
        ("bench-alon-colon", "expression", "linear"),
        ("bench-golub", "expression", "linear"),
        ("bench-khan-srbct", "expression", "linear"),
        ("bench-singh-prostate", "expression", "linear"),
        ("gbm-tcga-rnaseq", "counts", "counts"),
        ("gbm-verhaak-core", "expression", "log"),
        ("gbm-vital", "expression", "log"),
        ("meth450k-glioma", "beta", "beta"),
        ("prostate-4cohorts", "expression_lapointe", "log"),
        ("prostate-4cohorts", "expression_yu", "log"),
        ("stemcell-4studies", "expression", "beta"),
        ("stemcell-mouse-es-mef", "counts", "counts"),
        ("stemcell-mueller", "expression", "log"),
    ],
)
def test_real_data_whole_and_one_sample_at_a_time(folder, name, expected):
    x = pb.read(shared(folder, f"{name}.tsv.gz")).X
    assert detect_scale(x) == expected
    assert {detect_scale(x[[row]]) for row in range(10)} == {expected}


RNG = np.random.default_rng(0)
LOGS = RNG.normal(6, 2, 2000) + RNG.normal(0, 0.5, (12, 2000))
COUNTS = RNG.poisson(2 ** (2 * LOGS - 9)).astype(float)
TPM = COUNTS / RNG.uniform(0.5, 5, 2000)
UMIS = RNG.binomial(COUNTS.astype(int), 0.005)
BETAS = RNG.beta(0.5, 0.5, LOGS.shape).clip(0.001, 0.999)
KINDS = {
    "TPM": (TPM, "linear"),
    "TPM to two decimals": (TPM.round(2), "linear"),
    "log TPM": (np.log2(TPM + 1), "log"),
    "intensities floored at 20": (np.maximum(20, (2**LOGS).round()), "linear"),
    "Ct values": (np.minimum(40, 40 - 2 * LOGS), "log"),
    "M values": (np.log2(BETAS / (1 - BETAS)), "log"),
    "percentages": ((100 * BETAS).round(), "log"),
    "z-scores": ((LOGS - LOGS.mean(axis=0)) / LOGS.std(axis=0), "log"),
    "logs with zeros for gaps": (np.where(BETAS < 0.2, 0, LOGS + 20), "log"),
    "logs with one typing error": (np.where(LOGS.max() == LOGS, 999, LOGS), "log"),
    "sparse counts": (scipy.sparse.csr_matrix(UMIS), "counts"),
    "sparse logs": (scipy.sparse.csc_array(np.log1p(UMIS)), "log"),
    "nothing known": (np.full((2, 2), np.nan), "log"),
    "constant": (np.full((2, 2), 7.0), "log"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_other_kinds_of_values(kind):
    values, expected = KINDS[kind]
    assert detect_scale(values) == expected
