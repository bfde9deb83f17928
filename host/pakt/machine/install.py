"""`python -m pakt.machine.install`: if there is no Hercules, unpacks Debian's or Ubuntu's into the cache. No sudo."""

import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from pakt.errors import JobError, PaktError
from pakt.machine.hercules import UTILITIES, find_hercules, installed_folder
from pakt.machine.settings import Settings

_WRAPPER = """#!/bin/sh
root={root}
export LD_LIBRARY_PATH="$root/usr/lib/hercules${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}"
exec "$root/usr/bin/{command}" "$@"
"""


def ensure_hercules(settings: Settings) -> Path:
    try:
        return find_hercules(settings)
    except JobError:
        if settings.hercules:
            raise
    if not shutil.which("apt-get"):
        raise JobError(
            "Hercules was not found, and there is no apt-get to fetch it with. Install it with your package manager "
            "(brew install hercules), or give its path in PAKT_HERCULES."
        )
    home = installed_folder(settings).parent.absolute()
    print(f"Fetching Hercules into {home}", file=sys.stderr)
    home.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home.parent) as scratch:
        unpacked = _unpack(Path(scratch))
        (unpacked / "bin").mkdir()
        for command in ("hercules", *UTILITIES):
            wrapper = unpacked / "bin" / command
            wrapper.write_text(_WRAPPER.format(root=shlex.quote(str(home)), command=command), encoding="utf-8")
            wrapper.chmod(0o755)
        shutil.rmtree(home, ignore_errors=True)
        unpacked.rename(home)
    return find_hercules(settings)


def _unpack(scratch: Path) -> Path:
    """apt keeps its lists in the scratch folder, so it needs no privilege, and it checks the package's signature."""
    (scratch / "lists" / "partial").mkdir(parents=True)
    apt = ["apt-get", "-qq", "-o", f"Dir::State::Lists={scratch / 'lists'}", "-o", f"Dir::Cache={scratch}"]
    # The update fails if any one source does; whether Hercules' source did, the download will show.
    update = subprocess.run([*apt, "update"], capture_output=True, text=True)
    _run([*apt, "download", "hercules"], scratch, update.stderr)
    _run(["dpkg-deb", "-x", *map(str, scratch.glob("hercules_*.deb")), "hercules"], scratch)
    return scratch / "hercules"


def _run(command: list[str], folder: Path, earlier_errors: str = "") -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise JobError(f"Hercules could not be fetched. {command[0]} said:\n{earlier_errors}{done.stderr}".rstrip())


if __name__ == "__main__":
    try:
        ensure_hercules(Settings())
    except (PaktError, OSError) as error:
        print(f"pakt: {error}", file=sys.stderr)
        sys.exit(JobError.exit_status)
