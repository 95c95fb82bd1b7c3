"""Column names that have a known meaning. They are compared by letters and digits alone."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SAMPLE_IDS = _words("sample samples sampleid sampleids samplename sampleidentifier")
GENE_IDS = _words(
    "gene genes geneid geneids id ids idref probe probeid probeset probesetid feature featureid "
    "ensembl ensemblid ensemblgeneid ensgene transcript transcriptid tx txid targetid testid "
    "trackingid protein proteinid proteinids mirna mirnaid mz"
)
SYMBOLS = _words(
    "symbol genesymbol genename hugosymbol hgncsymbol mgisymbol externalgenename geneshortname "
    "prgenesymbol featurename genesymbols genenames"
)
ROW_NUMBERS = _words("x unnamed0 index row rownames rownumber no nr") | {""}
IDS = SAMPLE_IDS | GENE_IDS | SYMBOLS | _words("name entrez entrezid entrezgene entrezgeneid")
DESCRIPTIONS = _words(
    # positions and descriptions of genes
    "chr chrom chromosome chromosomename seqnames start end stop startposition endposition "
    "genestart geneend strand length genelength transcriptlength exonlength effectivelength "
    "efflength width gccontent percentgc description genedescription biotype genebiotype genetype "
    "locus locuslink ncbigeneid taxid gweight "
    # statistics that result tables carry beside the samples
    "basemean logfc log2fc log2foldchange foldchange lfcse logcpm aveexpr pvalue pval padj "
    "adjpval qvalue fdr total sum mean average median stdev variance "
    # descriptions of samples, in a table with samples in rows
    "label class group condition batch split outcome target patient patientid age sex gender"
)
# What quantifiers write side by side for one sample: salmon, kallisto, RSEM, STAR.
MEASURES = _words(
    "tpm fpkm rpkm cpm count counts numreads estcounts expectedcount isopct unstranded "
    "strandedfirst strandedsecond tpmunstranded fpkmunstranded fpkmuqunstranded"
)


def key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def is_annotation(name: str) -> bool:
    word = key(name)
    return word in IDS or word in DESCRIPTIONS or "detectionpval" in word


def is_corner(cell: str) -> bool:
    """Whether a row that starts with this cell is plainly a header."""
    return not cell or key(cell) in IDS
