* Bit strings that are too long for a register. Unpacked, each bit is the character 0 or 1.
IHEUNPK  CSECT
         ENTRY IHEPACK,IHEAND,IHEOR
*
* IHEUNPK and IHEPACK: R0 bits, from bit R2 of the bytes at R1, to or from the characters at R3.
         USING IHEUNPK,15
         LTR   0,0
         BNPR  14
         STM   4,5,SAVED
UNPACK   LR    4,2
         SRDL  4,3
         SRL   5,29
         IC    5,MASKS(5)
         AR    4,1
         MVI   0(3),C'0'
         EX    5,TEST
         BZ    *+8
         MVI   0(3),C'1'
         LA    2,1(,2)
         LA    3,1(,3)
         BCT   0,UNPACK
         LM    4,5,SAVED
         BR    14
*
         USING IHEPACK,15
IHEPACK  LTR   0,0
         BNPR  14
         STM   4,5,SAVED
PACK     LR    4,2
         SRDL  4,3
         SRL   5,29
         IC    5,MASKS(5)
         AR    4,1
         EX    5,SET
         TM    0(3),1
         BO    *+8
         EX    5,FLIP
         LA    2,1(,2)
         LA    3,1(,3)
         BCT   0,PACK
         LM    4,5,SAVED
         BR    14
*
* IHEAND and IHEOR: the R3 characters at R2 into those at R1.
         USING IHEAND,15
IHEAND   SH    3,=H'1'
         BMR   14
         NC    0(1,1),0(2)
         LA    1,1(,1)
         LA    2,1(,2)
         BR    15
         USING IHEOR,15
IHEOR    SH    3,=H'1'
         BMR   14
         OC    0(1,1),0(2)
         LA    1,1(,1)
         LA    2,1(,2)
         BR    15
*
TEST     TM    0(4),0
SET      OI    0(4),0
FLIP     XI    0(4),0
MASKS    DC    X'8040201008040201'
SAVED    DS    2F
         LTORG
         END
