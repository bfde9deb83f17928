"""The 141 opcodes of System/360's universal instruction set. Nothing else can be assembled."""

from typing import NamedTuple


class Opcode(NamedTuple):
    mnemonic: str
    code: int
    format: str  # RR, RX, RS, SI, SS1 (one length) or SS2 (two lengths)
    length: int
    alignment: int  # the boundary that its storage operand must lie on


_BY_FORMAT = {
    "RR": """SPM 04 BALR 05 BCTR 06 BCR 07 SSK 08 ISK 09 SVC 0A LPR 10 LNR 11 LTR 12 LCR 13 NR 14 CLR 15 OR 16 XR 17
        LR 18 CR 19 AR 1A SR 1B MR 1C DR 1D ALR 1E SLR 1F LPDR 20 LNDR 21 LTDR 22 LCDR 23 HDR 24 LDR 28 CDR 29 ADR 2A
        SDR 2B MDR 2C DDR 2D AWR 2E SWR 2F LPER 30 LNER 31 LTER 32 LCER 33 HER 34 LER 38 CER 39 AER 3A SER 3B MER 3C
        DER 3D AUR 3E SUR 3F""",
    "RX": """STH 40 LA 41 STC 42 IC 43 EX 44 BAL 45 BCT 46 BC 47 LH 48 CH 49 AH 4A SH 4B MH 4C CVD 4E CVB 4F ST 50 N 54
        CL 55 O 56 X 57 L 58 C 59 A 5A S 5B M 5C D 5D AL 5E SL 5F STD 60 LD 68 CD 69 AD 6A SD 6B MD 6C DD 6D AW 6E
        SW 6F STE 70 LE 78 CE 79 AE 7A SE 7B ME 7C DE 7D AU 7E SU 7F""",
    "RS": "BXH 86 BXLE 87 SRL 88 SLL 89 SRA 8A SLA 8B SRDL 8C SLDL 8D SRDA 8E SLDA 8F STM 90 LM 98",
    "SI": "SSM 80 LPSW 82 DIAG 83 TM 91 MVI 92 TS 93 NI 94 CLI 95 OI 96 XI 97 SIO 9C TIO 9D HIO 9E TCH 9F",
    "SS1": "MVN D1 MVC D2 MVZ D3 NC D4 CLC D5 OC D6 XC D7 TR DC TRT DD ED DE EDMK DF",
    "SS2": "MVO F1 PACK F2 UNPK F3 ZAP F8 CP F9 AP FA SP FB MP FC DP FD",
}
_LENGTHS = {"RR": 2, "RX": 4, "RS": 4, "SI": 4, "SS1": 6, "SS2": 6}
_BY_ALIGNMENT = {
    2: "STH LH CH AH SH MH EX BAL BCT BC BXH BXLE",
    4: "ST N CL O X L C A S M D AL SL STM LM STE LE CE AE SE ME DE AU SU",
    8: "CVD CVB STD LD CD AD SD MD DD AW SW LPSW",
}
_ALIGNMENTS = {mnemonic: boundary for boundary, names in _BY_ALIGNMENT.items() for mnemonic in names.split()}

OPCODES = {
    mnemonic: Opcode(mnemonic, int(code, 16), form, _LENGTHS[form], _ALIGNMENTS.get(mnemonic, 1))
    for form, table in _BY_FORMAT.items()
    for mnemonic, code in zip(table.split()[::2], table.split()[1::2], strict=True)
}

_CONDITIONS = {"B": 15, "NOP": 0, "BO": 1, "BH": 2, "BP": 2, "BL": 4, "BM": 4, "BE": 8, "BZ": 8}
_CONDITIONS |= {"BN" + name[1]: 15 - mask for name, mask in _CONDITIONS.items() if len(name) == 2}

# Each extended mnemonic: the instruction that it stands for, and its mask.
EXTENDED_BRANCHES = {
    name + suffix: (OPCODES["BC" + suffix], mask) for name, mask in _CONDITIONS.items() for suffix in ("", "R")
}
