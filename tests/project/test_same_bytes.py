"""The same input gives the same bytes, however Python orders its sets of strings."""

import subprocess
import sys

from project import ENVIRONMENT

COMMANDS = [
    ["reduce", "pspace", "exists yes; random 1/3 coin: yes ^ coin", "--effort", "0", "-o", "plain.mine"],
    ["reduce", "inference", "left & ~right", "--rules", "quad", "--effort", "0", "-o", "quad.mine"],
    ["certify", "quad.mine", "-o", "certificate"],
    ["draw", "plain.mine", "--circuit", "-o", "plain.svg"],
    ["draw", "quad.mine", "-o", "quad.html"],
    ["generate", "5x5x8", "--rules", "wall+triplet", "--no-guess", "-o", "game.mine"],
    ["hint", "game.mine"],
    ["gadget", "find", "splitter", "-o", "splitter.gadget"],
    ["prove", "--rules", "horizontal", "-o", "proof"],
]
SCRIPT = f"from minesmith.cli import main\nassert not any(map(main, {COMMANDS}))"


def test_under_two_hash_seeds(tmp_path):
    outputs = []
    for seed in "12":
        (folder := tmp_path / seed).mkdir()
        environment = ENVIRONMENT | {"PYTHONHASHSEED": seed}
        ran = subprocess.run([sys.executable, "-c", SCRIPT], cwd=folder, env=environment, capture_output=True)
        assert ran.returncode == 0, ran.stderr
        files = {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        outputs.append(files | {"stdout": ran.stdout})
    assert outputs[0].keys() == outputs[1].keys()
    assert [name for name, content in outputs[0].items() if content != outputs[1][name]] == []
