import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

from tests.servers import HUMANINV

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_all_that_a_run_outside_the_checkout_needs(tmp_path):
    builder = WheelBuilder(str(ROOT))
    [wheel] = builder.build(directory=str(tmp_path), versions=["standard"])
    ZipFile(wheel).extractall(site := tmp_path / "site")
    for package in builder.config.packages:
        files = [path for path in (ROOT / package).rglob("*.*") if path.suffix != ".pyc"]
        assert [path for path in files if not (site / path.relative_to(ROOT)).exists()] == []

    def output(*command):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    assert str(site) in output(sys.executable, "-c", "import migrations; print(migrations)")
    assert "up to date" in output(*HUMANINV, "migrate")
    assert "meets" in output(*HUMANINV, "score", site / "humaninv_cli/samples/human-franklin.txt")
