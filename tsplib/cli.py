"""The `tsplib` command. Each command imports what it needs, so that --help answers at once."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tsplib import __version__
from tsplib.errors import InputError
from tsplib.installation import HOME


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    if rest and options.command is not _run:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    options.rest = rest
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as all tables are, whatever the locale
    try:
        options.command(options)
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tsplib", description="Top-scoring-pair classifiers.")
    parser.add_argument("--version", action="version", version=f"tsplib {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    init = commands.add_parser("init", help="write a commented config.yaml")
    init.add_argument("folder", metavar="DIR", nargs="?", default=".", type=Path)
    init.add_argument("--cns", action="store_true", help="the paper's reanalysis, not the demo")
    init.set_defaults(command=_init)

    run = commands.add_parser(
        "run",
        help="run the workflow",
        usage="tsplib run CONFIG [--slurm] [--verbose] [snakemake flags]",
        epilog="All other flags go to Snakemake, such as --cores 4, --keep-going or --dry-run.",
        allow_abbrev=False,
    )
    run.add_argument("config", metavar="CONFIG", type=Path)
    run.add_argument("--slurm", action="store_true", help="submit the jobs to SLURM")
    run.add_argument("--verbose", action="store_true", help="show Snakemake's account of each job")
    run.set_defaults(command=_run)

    inspect = commands.add_parser("inspect", help="show how the files are read")
    inspect.add_argument("matrix", metavar="MATRIX")
    inspect.add_argument("sheet", metavar="SHEET", nargs="?")
    inspect.set_defaults(command=_inspect)

    predict = commands.add_parser("predict", help="call new samples; TSV goes to stdout")
    predict.add_argument("model", metavar="MODEL")
    predict.add_argument("matrix", metavar="MATRIX", nargs="+", help="files, a glob or a folder")
    predict.add_argument("--samples", metavar="SHEET", help="the clinical columns, for stepwise")
    predict.set_defaults(command=_predict)

    calibrate = commands.add_parser("calibrate", help="set a model's cut from your own samples")
    calibrate.add_argument("model", metavar="MODEL")
    calibrate.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="the matrix, and last the sheet; survival needs none",
    )
    calibrate.add_argument("--label", metavar="COLUMN", default="label")
    calibrate.add_argument("--group", metavar="COLUMN", help="the patient, if one has several")
    calibrate.add_argument(
        "--positive", metavar="CLASS", help="the disease, if training did not say"
    )
    for target in ("--sensitivity", "--specificity"):
        calibrate.add_argument(target, type=float, help="set a cut for this, such as 0.95")
    calibrate.set_defaults(command=_calibrate)

    importing = commands.add_parser("import", help="make a model of a table of pairs")
    importing.add_argument("table", metavar="TABLE")
    importing.add_argument("--classifier", help="which one, where a pairs.tsv holds several")
    importing.set_defaults(command=_import)

    export = commands.add_parser("export", help="write a model as a table, or as R code (.R)")
    export.add_argument("model", metavar="MODEL")
    export.set_defaults(command=_export)

    for writer in (calibrate, importing, export):
        writer.add_argument("-o", "--output", metavar="FILE", required=True, type=Path)
        writer.add_argument(
            "--force", action="store_true", help="replace a file that is not tsplib's"
        )
    for reader in (inspect, predict, calibrate):
        reader.add_argument("--layer", help="an h5ad layer, R assay or workbook sheet")
        reader.add_argument("--measure", help="which of a sample's measures to read, such as TPM")
        reader.add_argument(
            "--long", nargs=2, metavar=("SAMPLE", "GENE"), help="a long table's ids"
        )
        reader.add_argument(
            "--scale", type=str.lower, choices=["ct", "plain"], help="ct: lower means more"
        )
        reader.add_argument("--gene-map", metavar="FILE", help="a table that links gene ids")
        reader.add_argument("--samples-in", choices=["rows", "columns"], help="by default, found")
    return parser


def _init(options: argparse.Namespace) -> None:
    from shlex import quote

    from tsplib.files import write_text

    path = options.folder / "config.yaml"
    if path.exists():
        raise InputError(f"{path} exists already, and is left as it is")
    options.folder.mkdir(parents=True, exist_ok=True)
    template = HOME / ("workflow/configs/cns.yaml" if options.cns else "config.yaml")
    write_text(path, template.read_text(encoding="utf-8"))
    print(f"Wrote {path}. Run it with: tsplib run {quote(str(path))}")


def _run(options: argparse.Namespace) -> None:
    from tsplib.pipeline.launch import launch

    launch(options.config, options.rest, options.slurm, options.verbose)


def _reading(options: argparse.Namespace) -> dict[str, Any]:
    from tsplib.io.ingest import READING

    return {key: getattr(options, key) for key in READING}


def _print_notes(notes: Sequence[str]) -> None:
    for note in notes:
        print(f"note: {note}", file=sys.stderr)


def _inspect(options: argparse.Namespace) -> None:
    from tsplib.io.describe import describe

    print(describe(options.matrix, options.sheet, **_reading(options)))


def _predict(options: argparse.Namespace) -> None:
    from tsplib.io.tsv import print_table
    from tsplib.models.json_file import read_model
    from tsplib.models.predict import apply_to_files

    model = read_model(options.model)
    matrix, applied, notes = apply_to_files(
        model, options.matrix, options.samples, **_reading(options)
    )
    _print_notes(notes)
    table = {"sample": matrix.samples} | {name: x.tolist() for name, x in applied.table().items()}
    print_table(table, zip(*table.values(), strict=True), sys.stdout)


def _calibrate(options: argparse.Namespace) -> None:
    from tsplib.models.calibrating import Targets
    from tsplib.models.json_file import read_model, write_model
    from tsplib.models.outputs import check_output
    from tsplib.models.predict import calibrate_on_files

    check_output(options.output, [options.model, *options.files, options.gene_map], options.force)
    targets = Targets(options.positive, options.sensitivity, options.specificity)
    model, notes, lines = calibrate_on_files(
        read_model(options.model),
        options.files,
        options.label,
        options.group,
        targets,
        **_reading(options),
    )
    _print_notes(notes)
    write_model(model, options.output)
    print(*lines, sep="\n")


def _import(options: argparse.Namespace) -> None:
    from tsplib.models.json_file import write_model
    from tsplib.models.outputs import check_output
    from tsplib.models.pair_tables import read_pair_table

    check_output(options.output, [options.table], options.force)
    write_model(read_pair_table(options.table, options.classifier), options.output)


def _export(options: argparse.Namespace) -> None:
    from tsplib.models.export import export
    from tsplib.models.json_file import read_model
    from tsplib.models.outputs import check_output

    check_output(options.output, [options.model], options.force)
    _print_notes(export(read_model(options.model), options.output))
