"""A volume that the user keeps between jobs. Work is done on a copy, which then takes its place in one step."""

import contextlib
import fcntl
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from pakt.errors import InputError
from pakt.machine import disk, hercules
from pakt.machine.build import build_system
from pakt.machine.settings import Settings


@contextlib.contextmanager
def mounted(path: Path) -> Iterator[disk.Volume]:
    """The volume's contents, once no other process has it mounted."""
    while True:
        try:
            file = path.open("r+b")
        except FileNotFoundError:
            raise InputError(f"there is no volume {path}. Make one with: pakt volume init {path}") from None
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        with file:
            fcntl.flock(file, fcntl.LOCK_EX)
            if os.path.samestat(os.fstat(file.fileno()), path.stat()):  # not replaced while we waited
                yield disk.read_image(path)
                return


def save_image(image: Path, path: Path) -> None:
    target = path.resolve()
    copy = target.with_name(f".{target.name}.new")
    try:
        with image.open("rb") as source, copy.open("wb") as file:
            if target.exists():
                shutil.copymode(target, copy)
            shutil.copyfileobj(source, file, 1 << 20)
            file.flush()
            os.fsync(file.fileno())
        copy.replace(target)
    except OSError as error:
        raise InputError(f"cannot write the volume {path}: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            copy.unlink()


def create(path: Path, serial: str, settings: Settings) -> None:
    if path.exists():
        raise InputError(f"{path} exists already")
    _write(path, disk.Volume(serial), settings)


def put(path: Path, data_set: disk.DataSet, replace: bool, settings: Settings) -> None:
    def change(volume: disk.Volume) -> list[disk.DataSet]:
        others = [other for other in volume.data_sets if other.name != data_set.name]
        if len(others) < len(volume.data_sets) and not replace:
            raise InputError(f"{data_set.name} is on {path} already. Add --replace to overwrite it.")
        return [*others, data_set]

    _update(path, change, settings)


def delete(path: Path, name: str, settings: Settings) -> None:
    def change(volume: disk.Volume) -> list[disk.DataSet]:
        doomed = find(volume, name)
        return [data_set for data_set in volume.data_sets if data_set is not doomed]

    _update(path, change, settings)


def find(volume: disk.Volume, name: str) -> disk.DataSet:
    for data_set in volume.data_sets:
        if data_set.name == name:
            return data_set
    raise InputError(f"there is no data set {name} on volume {volume.serial}")


def _update(path: Path, change: Callable[[disk.Volume], list[disk.DataSet]], settings: Settings) -> None:
    with mounted(path) as volume:
        _write(path, disk.Volume(volume.serial, tuple(change(volume))), settings)


def _write(path: Path, volume: disk.Volume, settings: Settings) -> None:
    with hercules.workshop(settings) as shop:
        save_image(disk.write_image(shop, build_system(settings), volume.serial, volume.data_sets), path)
