"""A change reruns what it affects and no more; a failure leaves nothing that looks finished."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time

from project import ENVIRONMENT, QUICK, REPOSITORY, Project, errors, jobs_run, unavailable

SMALL = QUICK | {"classifiers": ["tsp2"], "evaluations": ["loo"]}
SEARCHES = {"a/fit/tsp2", "a/permute/tsp2"}


def test_each_change_reruns_what_it_affects(project):
    config = SMALL | {"datasets": {"a": project.add_data("a")}}
    assert jobs_run(project.run(**config)) >= SEARCHES

    config["classifiers"] = ["tsp2", "ktsp"]
    config["datasets"] |= {"b": project.add_data("b") | {"classifiers": ["margin"]}}
    jobs = jobs_run(project.run(**config))
    assert {job for job in jobs if job.startswith("a/")} == {"a/fit/ktsp", "a/rules/ktsp"}

    config |= {"classifiers": ["tsp2"], "permutations": 29}
    assert jobs_run(project.run(**config)) == {"a/permute/tsp2"}
    assert [path.name for path in project.path("a/models").glob("*.json")] == ["tsp2.json"]
    assert project.table("a/permutations.tsv").n_permutations.tolist() == [29]

    # An edit that changes neither the size nor the time of the file.
    matrix = project.folder / "a.tsv"
    before = matrix.stat()
    matrix.write_text(matrix.read_text().replace("PLANTED", "RENAMED"))
    os.utime(matrix, ns=(before.st_atime_ns, before.st_mtime_ns))
    shutil.rmtree(project.folder / ".snakemake")  # nor is Snakemake's own record needed
    jobs = jobs_run(project.run("--until", "evaluate"))
    assert not project.path("a/report.html").exists()
    assert not project.path("index.html").exists()
    project.run()
    assert jobs >= SEARCHES
    assert not any(job.startswith("b/") for job in jobs)
    assert project.table("a/pairs.tsv").gene_a[0].startswith("RENAMED")

    # Another version of the library: `python -m` finds this copy first.
    for name in ("tsplib", "workflow"):
        shutil.copytree(REPOSITORY / name, project.folder / name)
    dry_run = "snakemake", "-s", REPOSITORY / "Snakefile", "--configfile", "c.yaml", "-n"
    assert "Nothing to be done" in project.command(*dry_run).stdout
    with (project.folder / "tsplib/shards.py").open("a") as source:
        source.write("# changed\n")
    assert jobs_run(project.command(*dry_run).stdout) >= SEARCHES | {"b/fit/margin"}


def test_each_bad_data_set_gets_one_message_and_stops_no_other(project):
    datasets = {
        name: project.add_data(name)
        for name in ("good", "one", "ids", "text", "empty", "folds", "rare")
    }

    def edit(file, change):
        (project.folder / file).write_text(change((project.folder / file).read_text()))

    edit("one.samples.tsv", lambda text: text.replace("no relapse", "relapse"))
    edit("ids.samples.tsv", lambda text: text.replace("SIM", "patient"))
    edit("text.tsv", lambda text: text.replace("NOISE07\t", "NOISE07\thigh"))
    edit("empty.tsv", lambda text: "")
    edit("rare.samples.tsv", lambda text: text.replace("no relapse", "other", 1))
    datasets["folds"]["classifiers"] = ["ctsp2_40"]
    datasets["gone"] = {"expression": "gone.tsv"}
    causes = {
        "one": ("one.samples.tsv", "class"),
        "ids": ("ids.samples.tsv", "patient01"),
        "text": ("text.tsv", "NOISE07"),
        "empty": ("empty.tsv", "is empty"),
        "folds": ("folds.samples.tsv", "too many folds"),
        "rare": ("rare.samples.tsv", "class 'other' is too small"),
        "gone": ("gone.tsv", "No such file"),
    }
    messages = errors(project.run("--keep-going", succeeds=False, datasets=datasets, **SMALL))
    assert len(messages) == len(causes)
    for name, words in causes.items():
        (message,) = (m for m in messages if f"data set {name!r}" in m)
        assert all(word in message for word in words), message
    assert {
        name.split("/")[0] for name in project.published(suffixes=(".tsv", ".json", ".html"))
    } == {"good"}
    assert project.path("good/report.html").exists()


def test_a_failed_rerun_sets_the_old_results_aside(project):
    project.run(datasets={"a": project.add_data("a")}, **SMALL)
    before = project.published()
    (project.folder / "a.tsv").write_text("")
    project.run(succeeds=False)
    assert project.published() == {
        name.replace("a/", "a/outdated/", 1): x for name, x in before.items()
    }
    assert not project.path("index.html").exists()
    project.add_data("a")
    project.run()
    assert project.published() == before


def test_a_user_s_own_files_are_never_replaced(project):
    project.path("a/figures").mkdir(parents=True)
    project.path("a/figures/mine.pdf").touch()
    (message,) = errors(project.run(succeeds=False, datasets={"a": {"simulate": True}}))
    assert "would replace results/a/figures" in message
    assert project.path("a/figures/mine.pdf").exists()


ALL_KINDS = (".tsv", ".json", ".html", ".svg")


def test_killed_twenty_times_it_resumes_to_the_same_bytes(project, tmp_path):
    """The moments are spread over a run; one that gets to the end is started afresh."""
    config = SMALL | {"datasets": {"a": {"simulate": {"samples": 20, "genes": 30}}}}
    calm = Project(tmp_path / "calm")
    started = time.monotonic()
    calm.run(**config)
    length, expected = time.monotonic() - started, calm.published(suffixes=ALL_KINDS)
    assert len(expected) > 10

    project.configure(**config)
    rng, kills = random.Random(0), 0
    command = [sys.executable, "-m", "tsplib", "run", "c.yaml", "--cores", "2"]
    while kills < 20:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(
            command, cwd=project.folder, env=ENVIRONMENT, start_new_session=True, **quiet
        ) as run:
            try:
                assert run.wait(rng.uniform(0.15, 0.7) * length) == 0
                assert project.published(suffixes=ALL_KINDS) == expected
                shutil.rmtree(project.path(""))
            except subprocess.TimeoutExpired:
                os.killpg(run.pid, signal.SIGKILL)
                kills += 1
        assert project.published(suffixes=ALL_KINDS).items() <= expected.items()
        project.run("--unlock")
    project.run()
    assert project.published(suffixes=ALL_KINDS) == expected


def test_a_full_disk_leaves_nothing_half_written(project):
    config = SMALL | {"datasets": {"a": {"simulate": {"samples": 20, "genes": 30}}}}
    project.run(**config | {"results": "roomy"})
    expected = project.published("roomy", ALL_KINDS)
    used = sum(
        -(-f.stat().st_size // 4096) for f in (project.folder / "roomy").rglob("*") if f.is_file()
    )
    disk = project.path("")
    disk.mkdir()

    def mount(pages, option=""):
        flags = f"{option}size={4 * pages}k"
        return subprocess.run(
            ["mount", "-t", "tmpfs", "-o", flags, "tmpfs", disk], capture_output=True
        )

    if not shutil.which("mount") or mount(used // 3).returncode:
        unavailable("making a small disk needs root on Linux")
    try:
        for pages in (used // 3, used * 3 // 4):
            mount(pages, "remount,").check_returncode()
            assert "No space left" in project.run(succeeds=False, **config)
            assert project.published(suffixes=ALL_KINDS).items() < expected.items()
        mount(10 * used, "remount,").check_returncode()
        project.run()
        assert project.published(suffixes=ALL_KINDS) == expected
    finally:
        subprocess.run(["umount", disk], check=True)
