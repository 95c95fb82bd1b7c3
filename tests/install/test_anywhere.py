"""Outside the checkout: from a wheel, from git, read-only, as a module, on other processors."""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest
from project import ENVIRONMENT, QUICK, REPOSITORY, Project, errors, unavailable

# Root writes anywhere unless it gives up that right.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(source, folder):
    """A new environment with its own tsplib. The other libraries are borrowed, to save time."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    python = folder / "bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", source)
    (packages,) = folder.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert str(packages) in run(python, "-c", "import tsplib; print(tsplib.__file__)", cwd=folder)
    return folder / "bin/tsplib"


def test_a_read_only_wheel_does_the_main_job(tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path, REPOSITORY)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert "tsplib/packaged/workflow/profiles/slurm/config.yaml" in archive.namelist()
        assert "tsplib/packaged/profiles/default/config.yaml" in archive.namelist()
        assert "snakemake_logger_plugin_tsplib/__init__.py" in archive.namelist()
    environment, work = tmp_path / "an env's", tmp_path / "it's work"
    command = install(wheel, environment)
    installed = set(environment.rglob("*"))
    run("chmod", "-R", "a-w", environment)
    options = {"env": os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}}
    try:
        run(*UNPRIVILEGED, command, "init", work, cwd=tmp_path)
        run(*UNPRIVILEGED, command, "run", "config.yaml", "--cores", "2", cwd=work, **options)
        assert set(environment.rglob("*")) == installed
    finally:
        run("chmod", "-R", "u+w", environment)
    pairs = (
        Project(work).table("simulated/pairs.tsv").query("classifier == 'ktsp' and fold == 'all'")
    )
    assert sorted(pairs.gene_a) == [f"PLANTED{number}A" for number in range(1, 6)]
    assert "Simulated data" in (work / "results/simulated/report.html").read_text("utf-8")


def test_a_git_url_brings_the_workflow(tmp_path):
    if not (shutil.which("git") and (REPOSITORY / ".git").exists()):
        unavailable("this needs a git checkout")
    command = install(f"git+{REPOSITORY.as_uri()}", tmp_path / "env")
    run(command, "init", cwd=tmp_path)
    run(command, "run", "config.yaml", "--config", "classifiers=[threshold]", cwd=tmp_path)
    assert (
        Project(tmp_path).table("simulated/performance.tsv").classifier.tolist()
        == ["threshold"] * 3
    )


def test_as_a_module_it_takes_files_that_other_rules_make(project):
    entry = project.add_data("a") | {"expression": "made.tsv"}
    project.configure(tsplib=QUICK | {"datasets": {"a": entry}, "classifiers": ["threshold"]})
    (project.folder / "Snakefile").write_text(
        "from tsplib.pipeline.home import HOME\n"
        "module tsplib:\n"
        "    snakefile: str(HOME / 'Snakefile')\n"
        "    config: config['tsplib']\n"
        "use rule * from tsplib as tsplib_*\n"
        "rule count:\n"
        "    output: 'made.tsv'\n"
        "    shell: 'cp a.tsv {output}'\n"
    )
    command = "snakemake", "--cores", 2, "--configfile", "c.yaml"
    project.command(*command)
    assert project.table("a/performance.tsv").n[0] == 30
    assert "Nothing to be done" in project.command(*command).stderr


TARGETS = {"generic": ""}
if platform.machine() == "x86_64":
    TARGETS["haswell"] = "+avx,+avx2,+bmi,+bmi2,+popcnt"


@pytest.mark.parametrize("target", TARGETS)
def test_the_search_is_right_on_other_processors(target):
    options = {"NUMBA_CPU_NAME": target, "NUMBA_CPU_FEATURES": TARGETS[target]}
    chosen = "many_tiles and (levels or sparse) or hundreds or 65536 or filter or beyond_64"
    command = sys.executable, "-m", "pytest", "-n0", "tests/search", "-k", chosen
    assert "17 passed" in run(*command, cwd=REPOSITORY, env=ENVIRONMENT | options)


ELSEWHERE = QUICK | {"classifiers": [{"method": "tsp2", "options": {"genes": "genes.txt"}}]}


def with_decoys(project, place):
    """The real files in `place`, and others of the same names in the working folder."""
    real = Project(project.folder / place)
    for folder, samples, genes in ((real, 30, "PLANTED1"), (project, 20, "PLANTED2")):
        entry = folder.add_data("a", samples=samples)
        (folder.folder / "genes.txt").write_text(f"{genes}A\n{genes}B\n")
    return real, ELSEWHERE | {"datasets": {"a": entry}}


def assert_the_real_files_were_read(real):
    assert real.table("a/performance.tsv").n[0] == 30
    assert set(real.table("a/pairs.tsv").gene_a) == {"PLANTED1A"}
    assert real.path("a/models/tsp2.json").exists()


def test_a_module_s_prefix_moves_inputs_and_results(project):
    real, config = with_decoys(project, "sub")
    project.configure(tsplib=config)
    (project.folder / "Snakefile").write_text(
        "from tsplib.pipeline.home import HOME\n"
        "module tsplib:\n"
        "    snakefile: str(HOME / 'Snakefile')\n"
        "    config: config['tsplib']\n"
        "    prefix: 'sub'\n"
        "use rule * from tsplib as tsplib_*\n"
        "rule mine:\n"
        "    input: 'sub/results/a/models', 'sub/results/a/pairs.tsv'\n"
        "    output: 'listed.txt'\n"
        "    shell: 'ls {input[0]} > {output}'\n"
    )
    project.command("snakemake", "tsplib_all", "mine", "--cores", 2, "--configfile", "c.yaml")
    assert_the_real_files_were_read(real)
    assert (project.folder / "listed.txt").read_text() == "tsp2.json\n"


def test_a_storage_provider_holds_inputs_and_results(project):
    if not shutil.which("rsync"):
        unavailable("Snakemake's fs storage needs rsync")
    real, config = with_decoys(project, "store")
    storage = "--default-storage-provider", "fs", "--default-storage-prefix", real.folder
    project.run(*storage, **config)
    assert_the_real_files_were_read(real)


@pytest.fixture(params=["locked", "locked/absent", "file"])
def bad_home(request, tmp_path):
    """A command's prefix that gives it a home in which nothing can be written."""
    (tmp_path / "locked").mkdir(mode=0o555)
    (tmp_path / "file").touch()
    unset = "-u", "XDG_CACHE_HOME", "-u", "XDG_CONFIG_HOME"
    return [*UNPRIVILEGED, "env", *unset, f"HOME={tmp_path / request.param}"]


def test_a_home_that_cannot_be_written_gets_one_line_with_the_way_out(bad_home, project):
    project.configure(datasets={"a": {"simulate": True}})
    plain = "snakemake", "-s", REPOSITORY / "Snakefile", "--configfile", "c.yaml", "--cores", 1
    for command in (("tsplib", "run", "c.yaml", "--dry-run"), plain):
        terminal = project.command(*command, prefix=bad_home, succeeds=False).stderr
        assert errors(terminal) == terminal.splitlines()[-1:]
        assert "XDG_CACHE_HOME" in errors(terminal)[0]


@pytest.mark.parametrize("bad_home", ["locked"], indirect=True)
def test_the_way_out_of_such_a_home_leads_to_a_report(bad_home, project):
    project.configure(**QUICK, datasets={"a": project.add_data("a")}, classifiers=["threshold"])
    prefix = [*bad_home, f"XDG_CACHE_HOME={project.folder / '.cache'}"]
    terminal = project.command("tsplib", "run", "c.yaml", prefix=prefix).stderr
    assert terminal.endswith("results/a/report.html\n")
