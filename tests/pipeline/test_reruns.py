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
SEARCHES = {"a/fit/tsp2", "a/permute/pairs"}


def test_each_change_reruns_what_it_affects(project):
    config = SMALL | {"datasets": {"a": project.add_data("a")}}
    assert jobs_run(project.run(**config)) >= SEARCHES

    config["classifiers"] = ["tsp2", "ktsp"]
    config["datasets"] |= {"b": project.add_data("b") | {"classifiers": ["margin"]}}
    jobs = jobs_run(project.run(**config))
    assert {job for job in jobs if job.startswith("a/")} == {"a/fit/ktsp"}

    config |= {"classifiers": ["tsp2"], "permutations": 29}
    assert jobs_run(project.run(**config)) == {"a/permute/pairs"}
    assert [path.name for path in project.path("a/models").glob("*.json")] == ["tsp2.json"]
    assert project.table("a/permutations.tsv").n_permutations.tolist() == [29]

    # An edit that changes neither the size nor the time of the file.
    matrix = project.folder / "a.tsv"
    before = matrix.stat()
    matrix.write_text(matrix.read_text().replace("PLANTED", "RENAMED"))
    os.utime(matrix, ns=(before.st_atime_ns, before.st_mtime_ns))
    shutil.rmtree(project.folder / ".snakemake")  # nor is Snakemake's own record needed
    before = project.published(suffixes=ALL_KINDS)
    jobs = jobs_run(project.run("--until", "evaluate"))
    assert project.published(suffixes=ALL_KINDS) == before
    project.run()
    assert jobs >= SEARCHES
    assert not any(job.startswith("b/") for job in jobs)
    assert project.table("a/pairs.tsv").gene_a[0].startswith("RENAMED")

    # Another version of the library: `python -m` finds this copy first.
    for name in ("tsplib", "workflow"):
        shutil.copytree(REPOSITORY / name, project.folder / name)
    dry_run = "snakemake", "-s", REPOSITORY / "Snakefile", "--configfile", "c.yaml", "-n"
    assert "Nothing to be done" in project.command(*dry_run).stdout
    with (project.folder / "tsplib/report/pages/style.css").open("a") as source:
        source.write("/* changed */\n")
    planned = project.command(*dry_run).stdout
    assert "rule publish" in planned
    assert not jobs_run(planned)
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


MINE = [f"a/{folder}/mine.json" for folder in ("outdated", "models", "figures", "studies")]


def test_no_run_loses_a_user_s_file_and_no_failed_run_a_result(project):
    datasets = {"a": project.add_data("a") | {"test_on": ["b"]}, "b": project.add_data("b", seed=1)}
    project.run(datasets=datasets, **SMALL)
    for name in MINE:
        project.path(name).parent.mkdir(exist_ok=True)
        project.path(name).write_text("mine")
    before = project.published(suffixes=ALL_KINDS)

    def earlier_results_are_aside():
        found = project.published(suffixes=ALL_KINDS)
        assert {name: x for name, x in found.items() if name.startswith("a/")} == {
            name if name in MINE else name.replace("a/", "a/outdated/", 1): x
            for name, x in before.items()
            if name.startswith("a/")
        }
        assert not project.path("index.html").exists()

    sheet = project.folder / "b.samples.tsv"
    sheet.write_text(sheet.read_text().replace("relapse", "recurrence"))
    assert "its classes" in errors(project.run(succeeds=False))[0]  # in `evaluate`
    earlier_results_are_aside()
    (project.folder / "a.tsv").write_text("")
    project.run(succeeds=False)  # in `ingest`
    earlier_results_are_aside()
    project.add_data("a"), project.add_data("b", seed=1)
    project.run()
    assert project.published(suffixes=ALL_KINDS) == before

    project.path("a/pairs.tsv").unlink()
    project.run("--forcerun", "result_folder", "--", "results/a/models", "all")
    assert project.published(suffixes=ALL_KINDS) == before


def test_a_first_run_does_not_replace_a_user_s_report(project):
    project.path("a").mkdir(parents=True)
    project.path("a/report.html").write_text("mine")
    (message,) = errors(project.run(succeeds=False, datasets={"a": {"simulate": True}}))
    assert "would replace results/a/report.html" in message
    assert project.path("a/report.html").read_text() == "mine"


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
