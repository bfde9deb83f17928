* Operations on strings that may be longer than one instruction reaches. A count of 0 or less does nothing.
IHECOPY  CSECT
         ENTRY IHEFILL,IHETRAN,IHESCAN,IHECOMP
*
* IHECOPY: R3 bytes from R2 to R1, from left to right.
         USING IHECOPY,15
COPY     SH    3,=H'256'
         BNP   COPYREST
         MVC   0(256,1),0(2)
         LA    1,256(,1)
         LA    2,256(,2)
         B     COPY
COPYREST AH    3,=H'255'
         BMR   14
         EX    3,MOVE
         BR    14
MOVE     MVC   0(1,1),0(2)
*
* IHEFILL: R3 bytes at R1 become the byte in R2.
         USING IHEFILL,15
IHEFILL  SH    3,=H'1'
         BMR   14
         STC   2,0(,1)
         LR    2,1
         LA    1,1(,1)
         L     15,=A(IHECOPY)
         BR    15
*
* IHETRAN: R3 bytes at R1 through the table at R2.
         USING IHETRAN,15
IHETRAN  SH    3,=H'256'
         BNP   TRANREST
         TR    0(256,1),0(2)
         LA    1,256(,1)
         B     IHETRAN
TRANREST AH    3,=H'255'
         BMR   14
         EX    3,TRANSLATE
         BR    14
TRANSLATE TR   0(1,1),0(2)
*
* IHESCAN: the first of the R3 bytes after R1 that the table at R2 marks, or else R1.
         USING IHESCAN,15
IHESCAN  STM   4,5,SAVED
         LR    4,1
         LR    5,2
SCAN     SH    3,=H'256'
         BNP   SCANREST
         TRT   1(256,4),0(5)
         BNZ   SCANNED
         LA    4,256(,4)
         B     SCAN
SCANREST AH    3,=H'255'
         BM    SCANNED
         EX    3,TEST
SCANNED  LM    4,5,SAVED
         BR    14
TEST     TRT   1(1,4),0(5)
*
* IHECOMP: -1, 0 or 1 as the R3 bytes at R1 are below, equal to or above the R0 at R2, padded with blanks.
         USING IHECOMP,15
IHECOMP  STM   4,5,SAVED
PIECE    LA    4,256              the piece: as much as both have, or as the longer has left
         LTR   3,3
         BNP   FIRSTOUT
         CR    4,3
         BNH   *+6
         LR    4,3
         LTR   0,0
         BP    SECOND
         LA    2,BLANKS
         B     PADDED
FIRSTOUT LTR   0,0
         BNP   SAME
         LA    1,BLANKS
         CR    4,0
         BNH   PADDED
         LR    4,0
PADDED   CH    4,=AL2(L'BLANKS)
         BNH   COMPARE
         LA    4,L'BLANKS
         B     COMPARE
SECOND   CR    4,0
         BNH   COMPARE
         LR    4,0
COMPARE  LR    5,4
         BCTR  5,0
         EX    5,RUN
         BNE   DIFFER
         AR    1,4
         AR    2,4
         SR    3,4
         SR    0,4
         B     PIECE
DIFFER   LA    1,1
         BH    COMPARED
         LCR   1,1
         B     COMPARED
SAME     SR    1,1
COMPARED LM    4,5,SAVED
         BR    14
RUN      CLC   0(1,1),0(2)
*
SAVED    DS    2F
BLANKS   DC    CL32' '
         LTORG
         END
