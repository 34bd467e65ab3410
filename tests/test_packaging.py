"""An installed copy does the main job away from the checkout. Dependencies are reused."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cli import without_settings

ROOT = Path(__file__).parent.parent


def run(*command, cwd, **variables):
    with without_settings():
        ended = subprocess.run(
            command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True
        )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


@pytest.fixture
def source(tmp_path):
    copy = tmp_path / "source"
    shutil.copytree(ROOT / "src", copy / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    return copy


def wheel(source):
    run(sys.executable, "-m", "build", "--no-isolation", cwd=source)
    return next(source.glob("dist/*.whl"))


def git_address(source):
    author = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "-m", "Test"]):
        run("git", *author, *step, cwd=source)
    return f"git+{source.as_uri()}"


def files_in(package):
    paths = (path for path in package.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(package) for path in paths if path.is_file()}


@pytest.mark.parametrize("packaged", [wheel, git_address])
def test_an_installed_copy_does_the_main_job(packaged, source, tmp_path):
    site = tmp_path / "site"
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--no-compile")
    pip = (sys.executable, "-m", "pip", "--disable-pip-version-check")
    run(*pip, "install", *offline, "--target", site, packaged(source), cwd=tmp_path)
    assert files_in(site / "hitherto") == files_in(source / "src/hitherto")

    installed = {"cwd": tmp_path, "PYTHONPATH": str(site)}
    where = run(sys.executable, "-c", "import hitherto; print(hitherto.__file__)", **installed)
    assert where.startswith(str(site))
    example = shutil.copy(ROOT / "examples/team-chat.txt", tmp_path)
    assert "Heroku" in run(site / "bin/hitherto", "ingest", example, **installed)
    answer = run(site / "bin/hitherto", "facts", "Team", "deploys_to", "--json", **installed)
    assert [fact["object"] for fact in json.loads(answer)["items"]] == ["Fly.io"]
