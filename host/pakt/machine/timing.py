"""A model of how long instructions would take on the paper's machines. See docs/speed.md for what it assumes."""

from collections.abc import Iterable

from pakt.machine.profile import Executed
from pakt.toolchain.opcodes import OPCODES

OPERATIONS_A_SECOND = {"EC-1020": 20_000, "EC-1022": 80_000}
CARDS_A_MINUTE = 500

# The mean of a word-counting program under IBM's PL/I (F), which we take as one rated "operation".
_CYCLES_AN_OPERATION = 38
_INDEXING = 6
# Counts do not tell where a TRT or CLC stopped, or what length an EX supplied. A word is about this long.
_USUAL_BYTES = 8


def _by_mnemonic(table: str) -> dict[str, float]:
    """`A S 39, C 36` gives A and S 39 each, and C 36."""
    groups = (group.split() for group in table.split(","))
    return {mnemonic: float(cycles) for *mnemonics, cycles in groups for mnemonic in mnemonics}


# Microcycles of the IBM Model 30, whose data path is a byte wide like the EC-1020's.
_FIXED_POINT = _by_mnemonic("""
    SPM 13, BALR 24, BCTR 19, BCR 12, LPR LNR 26, LTR LCR CR 25, NR OR XR AR SR ALR SLR 28, CLR 14, LR 21, MR 296,
    DR 516, STH LA EX 25, STC IC 21, BAL 30, BCT 24, BC 22, LH 29, CH 35, AH SH C 36, MH 131, CVD 325, CVB 344, ST 33,
    N O X AL SL 40, CL 26, L 32, A S 39, M 305, D 528, BXH BXLE 51, SRL 62, SLL 66, SRA 65, SLA 68, SRDL 96, SLDL 100,
    SRDA 99, SLDA 102, TM TS NI OI XI 21, MVI 17, CLI 20, ED 134, EDMK 143, MVO 91, PACK UNPK 104, ZAP AP 95, CP 96,
    SP 115, MP 650, DP 1146""")
# Floating point is known only for the Model 50. It is scaled by the two models' ratio for A, M or D.
_MODEL_50_FLOATS = [
    (39 / 12, """LPDR LNDR LDR LTER LCER 7, LTDR LCDR 8, LPER LNER 6, LER 5, HDR 15, HER AER SER 14, CDR AUR SUR 13,
        CER STE LE 11, ADR SDR SU 19, AWR 24, SWR 22, STD 17, LD CE 18, CD 23, AD 27, SD 28, AW 29, SW 31, AE SE 20,
        AU 19"""),
    (305 / 54.5, "MER 41, ME 48, MDR 100, MD 113"),
    (528 / 60.6, "DER 45, DE 51, DDR 145, DD 156"),
]  # fmt: skip
_CYCLES = _FIXED_POINT | {
    mnemonic: ratio * cycles for ratio, table in _MODEL_50_FLOATS for mnemonic, cycles in _by_mnemonic(table).items()
}
_STRING_START = 44
_CYCLES_A_BYTE = _by_mnemonic("MVC 4, MVN MVZ NC OC XC CLC 5, TR 7, TRT 8")
_OPCODES = {opcode.code: opcode for opcode in OPCODES.values()}


def cycles(code: bytes) -> float:
    """SVC and the privileged instructions were never timed, and count as an ordinary operation."""
    opcode = _OPCODES[code[0]]
    name = opcode.mnemonic
    if name in ("LM", "STM"):
        return 16 + 16 * ((code[1] - (code[1] >> 4)) % 16 + 1)
    if name in _CYCLES_A_BYTE:
        length = min(code[1] + 1, _USUAL_BYTES) if name in ("TRT", "CLC") else code[1] + 1
        return _STRING_START + _CYCLES_A_BYTE[name] * length
    subject = _STRING_START + _CYCLES_A_BYTE["MVC"] * _USUAL_BYTES if name == "EX" else 0
    indexed = opcode.format == "RX" and code[1] % 16 != 0
    return _CYCLES.get(name, _CYCLES_AN_OPERATION) + _INDEXING * indexed + subject


def estimated_seconds(executed: Iterable[Executed]) -> dict[str, float]:
    """The processor's time on each machine."""
    operations = sum(cycles(each.code) * each.times for each in executed) / _CYCLES_AN_OPERATION
    return {machine: operations / rate for machine, rate in OPERATIONS_A_SECOND.items()}


def reader_seconds(cards: int) -> float:
    return 60 * cards / CARDS_A_MINUTE
