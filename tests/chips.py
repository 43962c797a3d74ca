"""A small invented Affymetrix chip, with its CDF and CEL files."""

import gzip
import struct

import numpy as np

SIDE, N_SETS, PAIRS = 40, 80, 10


def write_cdf(path, name="Toy", width=SIDE, step=2 * PAIRS):
    """Probe set i has ten perfect matches from cell `step` i on, each followed by its mismatch."""
    lines = ["[CDF]", "Version=GC3.0", "", "[Chip]", f"Name={name}"]
    lines += [f"Rows={SIDE**2 // width}", f"Cols={width}"]
    lines += [f"NumberOfUnits={N_SETS}", f"MaxUnit={N_SETS}", "NumQCUnits=0", "ChipReference=", ""]
    header = "X Y PROBE FEAT QUAL EXPOS POS CBASE PBASE TBASE ATOM INDEX CODONIND CODON REGIONTYPE"
    for unit in range(N_SETS):
        sizes, probeset = [f"NumAtoms={PAIRS}", f"NumCells={2 * PAIRS}"], f"set{unit:02}_at"
        lines += [f"[Unit{unit + 1}]", "Name=NONE", "Direction=1", *sizes, f"UnitNumber={unit + 1}"]
        lines += ["UnitType=3", "NumberBlocks=1", "", f"[Unit{unit + 1}_Block1]"]
        lines += [f"Name={probeset}", "BlockNumber=1", *sizes, "StartPosition=0", "StopPosition=9"]
        lines += ["CellHeader=" + "\t".join([*header.split(), "REGION"])]
        for number in range(2 * PAIRS):
            cell, atom = unit * step + number, number // 2
            base = "ACGT"[atom % 4]
            fields = [cell % width, cell // width, "N", "control", probeset, atom, 13, base]
            fields += [base if number % 2 else "TGCA"[atom % 4], base, atom, cell, -1, -1, 99, " "]
            lines.append(f"Cell{number + 1}=" + "\t".join(map(str, fields)))
        lines.append("")
    path.write_text("\n".join(lines))
    return path


def scan(seed, raised=()):
    """One array's cells: noise plus signal, which is fourfold in the `raised` probe sets."""
    chip, rng = np.random.default_rng(0), np.random.default_rng(seed + 1)
    level = chip.uniform(2, 10, N_SETS) + rng.normal(0, 0.15, N_SETS)
    level[:5] += 9 - np.round(level[:5])
    level[list(raised)] += 2
    signal = 2 ** (np.repeat(level, 2 * PAIRS) + chip.normal(0, 0.5, SIDE**2))
    return np.round((signal + rng.normal(100, 10, SIDE**2)) * rng.uniform(0.7, 1.4))


def write_cel(path, cells, chip="Toy", binary=False, width=SIDE):
    height = SIDE**2 // width
    corners = "".join(f"GridCorner{corner}=0 0\n" for corner in ("UL", "UR", "LR", "LL"))
    header = (
        f"Cols={width}\nRows={height}\nTotalX={width}\nTotalY={height}\n{corners}"
        f"DatHeader=[0..9] x:CLS=1 \x14 \x14 {chip}.1sq \x14 6\n"
        "Algorithm=Percentile\nAlgorithmParameters=Percentile:75\n"
    )
    if binary:
        texts = (header.encode(), b"Percentile", b"Percentile:75")
        content = struct.pack("<5i", 64, 4, width, height, SIDE**2)
        content += b"".join(struct.pack("<i", len(text)) + text for text in texts) + bytes(16)
        content += b"".join(struct.pack("<ffh", cell, 1, 25) for cell in cells)
    else:
        rows = "".join(
            f"{i % width:3}\t{i // width:3}\t{v}\t1.0\t 25\n" for i, v in enumerate(cells)
        )
        empty = "NumberCells=0\nCellHeader=X\tY\n\n"
        content = (
            f"[CEL]\nVersion=3\n\n[HEADER]\n{header}\n[INTENSITY]\nNumberCells={len(cells)}\n"
            f"CellHeader=X\tY\tMEAN\tSTDV\tNPIXELS\n{rows}\n[MASKS]\n{empty}[OUTLIERS]\n{empty}"
        ).encode()
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    return path


def write_study(folder, n_arrays=16):
    """CEL files, their CDF and samples.tsv. Class B has its first three probe sets raised."""
    folder.mkdir(exist_ok=True)
    write_cdf(folder / "Toy.CDF")
    for i in range(n_arrays):
        write_cel(folder / f"array{i:02}.CEL", scan(i, range(3 * (i % 2))), binary=True)
    rows = "".join(f"array{i:02}.CEL\t{'AB'[i % 2]}\n" for i in range(n_arrays))
    (folder / "samples.tsv").write_text(f"file\tclass\n{rows}")
    return folder
