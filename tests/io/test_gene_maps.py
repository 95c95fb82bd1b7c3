"""A gene's other ids, from its own file and from a map."""

import copy

import pandas as pd
import pytest

from tsplib import InputError, read_expression
from tsplib.data.genes import ambiguous_genes, control_genes, match_genes
from tsplib.io.matrix import read_matrix

QUANT = "Name\tTPM\nENST000001.2\t1\nENST000002.1\t2\nENST000003.1\t5\nENST000009.1\t9\n"
TRANSCRIPTS = [
    ("ENST000001", "ENSG01", "A"),
    ("ENST000002", "ENSG01", "A"),
    ("ENST000003", "ENSG02", "B"),
]
GTF = '1\thavana\texon\t1\t9\t.\t+\t.\tgene_id "{1}"; transcript_id "{0}"; gene_name "{2}";\n'
HGNC = """hgnc_id\tsymbol\tname\tprev_symbol\tentrez_id\tensembl_gene_id
HGNC:1\tNEW\ta gene\t"OLD|BOTH|KEPT"\t11\tENSG01
HGNC:2\tKEPT\tanother\tBOTH\t22\tENSG02
"""
PLATFORM = """^PLATFORM = GPL1
#ID = probe
!platform_table_begin
ID\tGene Title\tGene Symbol\tENTREZ_GENE_ID
1\t"5' end\tA\t3
2\t\tA\t3
3\t\tB /// C\t5 /// 6
4\t\t\t
5\t\tC\t6
!platform_table_end
"""


def by_gene(matrix):
    return dict(zip(matrix.genes, matrix.values[0].tolist(), strict=True))


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("", "{0}\t{1}\t{2}\n"),
        ("My map\nTXNAME,GENEID,SYMBOL\n", "{0}.7,{1},{2}\n"),
        ("Gene stable ID\tTranscript stable ID\tGene name\n", "{1}\t{0}\t{2}\n"),
        ("#!genome-build\n", GTF),
    ],
)
def test_transcripts_add_up(save, header, line):
    path = save(header + "".join(line.format(*row) for row in TRANSCRIPTS), "map")
    matrix = read_matrix(save(QUANT), gene_map=path)
    assert by_gene(matrix) == {"ENSG01": 3, "ENSG02": 5}
    assert (matrix.gene_names, matrix.aliases["ENSG01"]) == ({"ENSG01": "A", "ENSG02": "B"}, ["A"])
    assert "Left out 1 unknown id ('ENST000009.1')" in " ".join(matrix.notes)


def test_a_quantifier_s_ids_add_up_and_others_merge_by_the_maximum(save):
    path = save("x,A\ny,A\n", "map")
    assert by_gene(read_matrix(save("Name,TPM\nx,1\ny,2\n"), gene_map=path)) == {"A": 3}
    assert by_gene(read_matrix(save("gene,TPM\nx,1\ny,2\nz,4\n"), gene_map=path)) == {
        "A": 2,
        "z": 4,
    }


def test_a_platform_turns_probes_into_genes_unless_a_model_asks_for_them(save):
    path, platform = save("ID_REF,S1\n1,1\n2,2\n3,3\n4,4\n5,5\n"), save(PLATFORM, "map")
    matrix = read_matrix(path, gene_map=platform)
    assert by_gene(matrix) == {"A": 2, "C": 5}
    assert "Left out 1 ambiguous id ('3')" in " ".join(matrix.notes)
    assert by_gene(read_matrix(path, gene_map=platform, known_genes=["1"]))["1"] == 1


@pytest.mark.parametrize("ids", [("OLD", "KEPT"), ("11", "22"), ("ENSG01.4", "ENSG02.1")])
def test_hgnc_s_table_links_every_kind_of_id(save, ids):
    matrix = read_matrix(save("gene,S1\n{},1\n{},2\n".format(*ids)), gene_map=save(HGNC, "map"))
    assert by_gene(matrix) == {"NEW": 1, "KEPT": 2}
    wanted = ["OLD", "11", "ENSG01.9", "KEPT", "BOTH"]
    assert match_genes(wanted, matrix.genes, None, matrix.aliases) == [[0], [0], [0], [1], []]


def test_two_columns_serve_in_either_direction(save):
    matrix = read_matrix(save("gene,S1\nA,1\nB,2\n"), gene_map=save("ENSG01,A\nENSG02,B\n", "map"))
    assert matrix.aliases == {"A": ["ENSG01"], "B": ["ENSG02"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("x,y\n", "none of the matrix's ids"), ("A\nB\n", "needs a column"), ("", "empty")],
)
def test_a_useless_map_is_refused(save, text, cause):
    with pytest.raises(InputError, match=f"map: .*{cause}"):
        read_matrix(save("gene,S1\nA,1\n"), gene_map=save(text, "map"))


@pytest.mark.parametrize(
    ("gene", "aliases", "symbol"),
    [
        ("TP53|7157", ["7157", "TP53"], "TP53"),
        ("TP53 (7157)", ["7157", "TP53"], "TP53"),
        ("ENSG01.3|TP53|900|", ["ENSG01.3", "TP53"], "TP53"),
        ("?|7157", ["7157"], None),
        ("P1;P2", ["P1", "P2"], None),
    ],
)
def test_ids_inside_an_id(save, gene, aliases, symbol):
    matrix = read_matrix(save(f"gene\tS1\n{gene}\t1\nB\t2\n"))
    assert (matrix.aliases, matrix.gene_names.get(gene)) == ({gene: aliases}, symbol)


def test_a_frame_carries_the_ids_cheaply_and_can_be_saved(save):
    frame = read_expression(save("gene_id,gene_name,entrez,TPM\nE1,A,7,1\nE2,B,,2\n"))
    expected = {"aliases": {"E1": ["7", "A"], "E2": ["B"]}, "symbols": {"E1": "A", "E2": "B"}}
    assert frame.attrs == expected | {"measure": "TPM", "scale": "plain"}
    assert copy.deepcopy(frame.attrs)["aliases"] is (frame + 1).attrs["aliases"]
    frame.to_parquet("m.parquet")
    assert pd.read_parquet("m.parquet").attrs == frame.attrs
    assert read_expression(save("gene,S1\nA,1\n")).attrs == {}


@pytest.mark.parametrize(
    ("ours", "theirs", "columns"),
    [
        ({"W": ["b"]}, None, [1]),
        (None, {"b": ["W"]}, [1]),
        ({"W": ["7"]}, {"c": ["7"]}, [2]),
        ({"W": ["3"]}, None, [3]),
        ({"W": ["a", "b"]}, None, [0, 1]),
        ({"W": ["7"]}, {"a": ["7", "S"], "b": ["7", "S"]}, [0, 1]),
        ({"W": ["7", "S"]}, {"a": ["7", "S"], "b": ["S"]}, [0]),
        (None, {"a": ["W"], "b": ["W"]}, None),
        ({"W": ["7", "S"]}, {"a": ["7"], "b": ["S"]}, None),
        ({"W": ["b"], "V": ["b"]}, None, None),
        ({"W": ["z"]}, {"a": ["y"]}, []),
    ],
)
def test_matching_through_aliases(ours, theirs, columns):
    arguments = ["W", "V"], ["a", "b", "c", 3], ours, theirs
    assert match_genes(*arguments)[0] == (columns or [])
    assert ("W" in ambiguous_genes(*arguments)) == (columns is None)


def test_control_genes():
    controls = ["REV__P1", "CON__P2", "POS_A(128)", "NEG_H(0)", "ERCC-00002", "ERCC.00003"]
    genes = ["ERCC1", "REV1", "POSTN", "NEGR1", "AFFX-BioB-5_at"]
    assert control_genes([*controls, *genes]) == list(range(6))
    assert control_genes(genes) == control_genes([0, 1]) == control_genes([]) == []
