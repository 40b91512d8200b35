import argparse
import os
import tempfile
from importlib import import_module
from pathlib import Path

PARTS = ("growth", "sizing", "pipeline", "start", "window", "features")

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description="Time TreeStep beside its peers.")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
parser.add_argument("--orange", metavar="PYTHON", help="a Python with orange3, PyQt6 and PyQt6-WebEngine installed")
parser.add_argument("--only", default="", metavar="TEXT", help="only the tables whose name has this in it")
parser.add_argument("--no-peers", action="store_true", help="time TreeStep alone")
options = parser.parse_args()
# Installed programs run from compiled bytecode, and so must those that are timed.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
with tempfile.TemporaryDirectory() as folder:
    options.folder = Path(folder)
    for part in options.parts or PARTS:
        print(f"\n## {part}\n", flush=True)
        import_module(f"tests.benchmarks.{part}").run(options)
