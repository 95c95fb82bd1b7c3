import argparse
import platform
import re
from pathlib import Path

from benchmarks import accuracy, features, fits, formats, readers, scale, travel, verdicts, waiting
from benchmarks.cohorts import public_folder
from benchmarks.measure import hide_notes
from tsplib.parallel import thread_count

PARTS = {
    part.__name__.removeprefix("benchmarks."): part
    for part in (waiting, fits, scale, features, formats, readers, accuracy, travel, verdicts)
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Prints Markdown tables.")
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
chosen = parser.parse_args().parts or list(PARTS)
if not set(chosen) <= set(PARTS):
    parser.error(f"the parts are {', '.join(PARTS)}")

hide_notes()
processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
print(f"{processor[1] if processor else platform.machine()}, {thread_count()} threads")
if not public_folder("cns"):
    print("TSPLIB_TEST_DATA is not set: simulated data stands in for the public sets.")
for part in chosen:
    print(f"\n## {part}")
    PARTS[part].main()
