import re
import runpy
import subprocess
import sys

from conftest import ROOT, run

import replay2048


def test_the_command_comes_with_it():
    assert run("--version") == f"replay2048 {replay2048.__version__}\n"
    assert "Usage: replay2048 " in run("--help")
    run("verify", "-", text="seed: 42\nscore: 1\nLDRU", code=1)
    assert subprocess.run([sys.executable, "-m", "replay2048", "verify", "gone"]).returncode == 2


def test_the_guides_examples_run():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.S)
    names = {}
    exec("\n".join(blocks), names)
    assert (names["result"].games, len(names["replays"])) == (1000, 1000)


def test_the_example_learns():
    example = runpy.run_path(str(ROOT / "examples/learn.py"))
    before = replay2048.evaluate(example["policy"], range(100))
    example["train"](2000)
    assert replay2048.evaluate(example["policy"], range(100)).interval[0] > before.interval[1]
