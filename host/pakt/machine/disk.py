"""The 2314 volume: dasdload writes it, and this reads its VTOC and data sets back."""

import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pakt.dkoi.code import decode_program, encode_program
from pakt.errors import InputError
from pakt.machine import layout
from pakt.machine.build import System
from pakt.machine.hercules import Workshop
from pakt.toolchain.objects import LoadModule

IMAGE = "volume.2314"
DEFAULT_SERIAL = "PAKT01"
TRACK_CAPACITY = 7294

_HEADS, _TRACKS, _CYLINDERS = 20, 4000, 203
_FILE_HEADER, _TRACK_SLOT = 512, 7680
_SIGNATURE = b"CKD_P370" + struct.pack("<IIB", _HEADS, _TRACK_SLOT, 0x14)
_RECORD_FORMATS = {0x80: "F", 0x90: "FB", 0x84: "FA", 0x94: "FBA"}
_SEQUENTIAL = 0x40
_CYLINDER_UNITS = 0xC0


@dataclass(frozen=True)
class DataSet:
    name: str
    record_format: str
    record_length: int
    block_size: int
    data: bytes
    primary: int = 0  # tracks; it gets more if the data need them
    secondary: int = 0

    @property
    def tracks(self) -> int:
        size = self.block_size or 1
        per_track = 1 + (TRACK_CAPACITY - size) // (101 + size * 2137 // 2048)
        blocks = -(-len(self.data) // size) + 1  # with the end-of-file record
        return max(self.primary, -(-blocks // per_track))


@dataclass(frozen=True)
class Volume:
    """The user's part of a volume. The system's part, SYS1.*, is written afresh for every job."""

    serial: str = DEFAULT_SERIAL
    data_sets: tuple[DataSet, ...] = ()


def program_data_set(name: str, program: LoadModule) -> DataSet:
    header = struct.pack(">III", layout.MAGIC, program.entry, program.end).ljust(layout.ORIGIN - layout.REGION, b"\0")
    return DataSet(name, "FB", 8, layout.LOAD_BLOCK, header + program.image)


def write_image(shop: Workshop, system: System, serial: str, data_sets: Iterable[DataSet]) -> Path:
    control = [f"{serial} 2314 * ipl.obj", f"SYSVTOC VTOC TRK {layout.VTOC_TRACKS}"]
    (shop.folder / "ipl.obj").write_bytes(b"".join(_text_cards(system.supervisor.image)))
    job_control = program_data_set("SYS1.JOBCTL", system.job_control).data
    everything = [
        DataSet("SYS1.JOBCTL", "FB", 8, layout.LOAD_BLOCK, job_control, layout.JOBCTL_TRACKS),
        DataSet("SYS1.ROLLOUT", "FB", 8, layout.LOAD_BLOCK, b"", layout.ROLLOUT_TRACKS),
        *data_sets,
    ]
    _check_room(everything)
    for number, data_set in enumerate(everything):
        (shop.folder / f"{number}.seq").write_bytes(data_set.data)
        control.append(
            f"{data_set.name} {f'SEQ {number}.seq' if data_set.data else 'EMPTY'} "
            f"TRK {data_set.tracks} {data_set.secondary} 0 "
            f"PS {data_set.record_format} {data_set.record_length} {data_set.block_size}"
        )
    (shop.folder / "volume.ctl").write_text("\n".join(control) + "\n", encoding="ascii")
    (shop.folder / IMAGE).unlink(missing_ok=True)
    shop.utility("dasdload", "-a", "volume.ctl", IMAGE, "0")
    return shop.folder / IMAGE


def _check_room(data_sets: list[DataSet]) -> None:
    tracks = 1 + layout.VTOC_TRACKS + sum(data_set.tracks for data_set in data_sets)
    if tracks > _TRACKS:
        raise InputError(f"the volume is full: its data sets would need {tracks} tracks, and a 2314 has {_TRACKS}")
    if len(data_sets) > (most := 25 * layout.VTOC_TRACKS - 2):
        raise InputError(f"the volume is full: its VTOC holds {most} data sets, with the system's own")


def _text_cards(image: bytes) -> Iterator[bytes]:
    """An OS/360 object deck, the form in which dasdload takes the IPL text."""
    for address in range(0, len(image), 56):
        text = image[address : address + 56]
        fields = b"\x40" + address.to_bytes(3) + b"\x40\x40" + len(text).to_bytes(2) + b"\x40\x40\x00\x01"
        yield (b"\x02" + encode_program("TXT") + fields + text).ljust(80, b"\x40")
    yield (b"\x02" + encode_program("END")).ljust(80, b"\x40")


def read_image(path: Path) -> Volume:
    try:
        with path.open("rb") as file:
            image = file.read(_FILE_HEADER + _CYLINDERS * _HEADS * _TRACK_SLOT)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if not image.startswith(_SIGNATURE):
        raise InputError(f"{path} is not the uncompressed image of a 2314 volume")
    try:
        label = _records(image, 0)[2]
        first = _track(label[15:19])
        vtoc = _extent(_records(image, first)[0][105:115])
        blocks = {(track, n): dscb for track in vtoc for n, dscb in enumerate(_records(image, track), 1)}
        found = [dscb for dscb in blocks.values() if dscb[44] == 0xF1 and not dscb.startswith(encode_program("SYS1."))]
        return Volume(decode_program(label[8:14]).strip(), tuple(_data_set(image, dscb, blocks) for dscb in found))
    except (LookupError, struct.error):
        raise InputError(f"{path} is damaged: its label, its VTOC or a data set cannot be read") from None


def _data_set(image: bytes, dscb: bytes, vtoc: dict[tuple[int, int], bytes]) -> DataSet:
    name = decode_program(dscb[:44]).strip()
    organisation, record_format, block_size, record_length, key_length = struct.unpack_from(">BxBxHHB", dscb, 82)
    if organisation != _SEQUENTIAL or record_format not in _RECORD_FORMATS or key_length:
        raise InputError(f"the volume holds {name}, which is not a sequential data set of fixed-length records")
    extents = dscb[105:135]
    if dscb[59] > 3:
        more = vtoc[_track(dscb[135:139]), dscb[139]]
        extents += more[4:44] + more[45:135]
    tracks = [track for at in range(0, 10 * dscb[59], 10) for track in _extent(extents[at : at + 10])]
    last_track, last_record = struct.unpack_from(">HB", dscb, 98)
    blocks = [block for track in tracks[:last_track] for block in _records(image, track)]
    if last_record:
        blocks += _records(image, tracks[last_track])[:last_record]
    secondary = int.from_bytes(dscb[95:98]) * (_HEADS if dscb[94] & _CYLINDER_UNITS == _CYLINDER_UNITS else 1)
    return DataSet(
        name, _RECORD_FORMATS[record_format], record_length, block_size, b"".join(blocks), len(tracks), secondary
    )


def _track(address: bytes) -> int:
    return int.from_bytes(address[:2]) * _HEADS + int.from_bytes(address[2:])


def _extent(descriptor: bytes) -> range:
    return range(_track(descriptor[2:6]), _track(descriptor[6:10]) + 1)


def _records(image: bytes, track: int) -> list[bytes]:
    """The key and data of each record after record 0."""
    start = _FILE_HEADER + track * _TRACK_SLOT
    slot = image[start : start + _TRACK_SLOT]
    records, at = [], 5
    while slot[at : at + 8] != b"\xff" * 8:
        key_length, data_length = struct.unpack_from(">BH", slot, at + 5)
        records.append(slot[at + 8 : at + 8 + key_length + data_length])
        at += 8 + key_length + data_length
    return records[1:]
