"""What instruments and programs write, as data. Headings are given as `headings.key` gives them."""

import re

from tsplib.io.headings import words

# Each is a column of one sample's file, or a part of every sample's heading. The best come first.
OF_READS = words(
    "tpm tpmunstranded fpkmunstranded fpkmuqunstranded fpkm rpkm cpm "  # salmon, GDC, StringTie
    "numreads estcounts expectedcount count counts rawcount rawcounts readcount readcounts "
    "normalizedcount normalizedcounts scaledestimate readspermillionmirnamapped "  # TCGA
    "fpkmuq log2tpm log2fpkm log2cpm normcount normcounts vst rlog rpm ntpm newestreads reads "
    "unstranded strandedfirst strandedsecond"  # STAR
)
OF_INTENSITY = words(  # MaxQuant and FragPipe, which write 0 where nothing was detected
    "lfqintensity maxlfqintensity ibaq reporterintensitycorrected reporterintensity "
    "razorintensity uniqueintensity totalintensity intensity"
)
_OTHERS = words(
    "spectralcount uniquespectralcount totalspectralcount lfq pgmaxlfq pgquantity npx signal "
    "abundancesnormalized abundance avgsignal avgbeta methylatedsignal unmethylatedsignal "
    "methylated unmethylated signala signalb relativeabundance betavalue gprocessedsignal "
    "proteinexpression peakarea abundancesgrouped"
)
MEASURES = (*OF_READS, *OF_INTENSITY, *_OTHERS)
CYCLES = words("ct c\u0442 cq crt cp")  # StepOne writes a Cyrillic t
LONE_MEASURES = CYCLES | {"value"}  # inside a heading these mean other things, as in CT_1
# Written beside a measure, for each sample.
BY_PRODUCTS = words(
    "isopct conflo confhi fpkmconflo fpkmconfhi countvariance countuncertaintyvar "
    "countdispersionvar detection beadstderr beadstdev avgnbeads narrays arraystdev minsignal "
    "maxsignal peptides uniquepeptides razoruniquepeptides msmscount ibaqpeptides "
    "reporterintensitycount abundancescount abundanceratio sd se sem stderr stdev"
)
# Beside the first column, the others are its statistics: DESeq2, limma, edgeR and nSolver.
COMPANIONS = {"lfcse": "stat", "adjpval": "t b f", "logcpm": "lr f", "avgcount": "cv"}
# The columns of a long table, the likeliest first.
LONG_SAMPLES = words("sampleid samplename sample run rfilename filename")
LONG_GENES = words("assay targetname target detector proteingroup pgproteingroups geneid gene")
HEADERLESS = {"N_unmapped": ["gene", "unstranded", "stranded_first", "stranded_second"]}  # STAR
SUMMARY_ROWS = (
    r"__\w+|no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique"  # HTSeq
    r"|N_(unmapped|multimapping|noFeature|ambiguous)"  # STAR
    r"|(?i:(grand )?totals?:?)|Sum|EWEIGHT"
)
# A file that starts like this has its table between these two lines: NanoString, QuantStudio.
SECTIONS = {"<Header>": ("<Code_Summary>", "</Code_Summary>"), "* ": ("[Results]", "")}
# Headers of several rows, by the first cell of the last: the rows that may name the columns,
# the side of the samples, and the rows to skip below.
_OLINK_FOOTER = words("lod maxlod platelod missingdatafreq normalization lloq uloq assaywarning")
TALL_HEADERS = {
    "codeclass": (words("sampleid filename"), "columns", ()),  # nSolver
    "olinkid": (words("assay"), "rows", _OLINK_FOOTER),
}

# In a folder, the files of the first of these kinds that it has are the samples.
SAMPLE_FILES = (
    r"quant\.sf|abundance\.tsv|readspergene\.out\.tab|\.rcc|star_gene_counts\.tsv|matrix\.mtx",
    r"genes\.results|genes\.fpkm_tracking|abund\w*\.(tab|txt|tsv)|\.g?counts?",
    r"\.(tsv|txt|csv|tab|results|soft|xlsx|parquet|h5)",
)
# The ends of file names that say nothing of the sample; a tool's own name goes whole.
FILE_ENDINGS = re.compile(
    r"(?i)(^(quant|abundance|genes?|isoforms|matrix(?=\.mtx))|[._-]?readspergene\.out)?([._-](gz|"
    r"bz2|xz|zip|tsv|txt|csv|tab|sf|rcc|soft|xlsx|parquet|mtx|results|fpkm_tracking|quant|"
    r"abund(ance)?|genes?|isoforms|counts?|htseq|featurecounts|rsem|rna_seq\.augmented_star))+$"
)

TRANSCRIPT_HEADINGS = words("name targetid transcriptid")  # of salmon, kallisto and RSEM
TRANSCRIPT_ID = r"(ENS[A-Z]*T\d{6}|[NX][MR]_\d|FBtr\d).*"
GENE_ID = (  # few symbols are known by sight, but any long list holds some
    r"(?i:(ENS[A-Z]*[GT]\d{6}|[NX][MR]_\d|FBgn\d|ILMN_\d|cg\d{8}|A_\d\d_P|[ks]__"
    r"|(\w{3}-)?(mir|let)-).*|.*_at|(gene|probe|feature|otu|asv)[ ._]?\d+"
    r"|(RP[LS]|ZNF|ZFP|TMEM|CXCL|KRT|MMP)\d+|(SLC|COL)\d+A\d+|ACTB|GAPDH|B2M)|g\d+"
)
SAMPLE_ID = r"(?i:(GSM\d|[SED]RR\d|TCGA[-.]|GTEX[-.]|[ACGT]{14}).*|(s|sample|patient)[ ._-]?\d+)"
# How a table's genes may be spelled, and the names that then are no genes.
GENE_STYLES = {
    r".*\d{4}.*": r"[A-Za-z_. ()]+(?<!_[as]t)",  # accessions and probes
    r"[^a-z\n]+": r"[a-z]{1,2}|[A-Za-z][a-z]{2}[A-Za-z_. ()]*|[a-z]\w+_[a-z]+",  # TP53
    r"[A-Z\d][^_ \n]*": r"[a-z]{2}[A-Za-z_. ()]+",  # Trp53
}

_EXPORT = "save its counts as a table, as .h5ad or as an R matrix"
NOT_READ = {  # a file's first bytes -> what it is, and the way out
    rb"@\0\0\0\x04|;\x01\0\0|\[CEL\]|IDAT": "a raw array file (CEL or IDAT); summarise it first",
    rb"BAM\x01|CRAM[\x02\x03]|@HD\t|@.*\n[ACGTN]{20}": "a file of reads; count them first",
    rb"(?i)\s*<(!doctype html|html)": "a web page, not the data; download the file again",
    rb"version https://git-lfs": "a Git LFS pointer, not the data; run git lfs pull",
    rb"(?s).{257}ustar|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd|\x1f\x8b": "an archive; unpack it first",
    rb"%PDF": "a PDF document; save the table as CSV",
    rb"MATLAB \d": f"a MATLAB file; {_EXPORT}",
    rb"ARROW1|FEA1": f"a Feather file; {_EXPORT}",
    rb"\x80[\x02-\x05]|\x93NUMPY": f"a Python pickle or NumPy array; {_EXPORT}",
    rb"[^\0]*\0": "not UTF-8 text, as it has NUL bytes; if it is UTF-16, save it as UTF-8",
}
NOT_READ_HDF5 = {  # by a group that it has
    "row_attrs": f"a loom file; {_EXPORT}",
    "assays": f"an h5Seurat file; {_EXPORT}",
    "est_counts": "kallisto's abundance.h5; give the abundance.tsv beside it",
}
SEURAT = "a Seurat object; in R, saveRDS() its GetAssayData(x, layer = 'counts') and its x[[]]"
