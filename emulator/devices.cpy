* ---- Channel programs ------------------------------------------------
*
RDRUNIT  EQU   X'00C'
PCHUNIT  EQU   X'00D'
PRTUNIT  EQU   X'00E'
CD       EQU   X'80'              CCW flags: chain data,
CC       EQU   X'40'              chain commands,
SLI      EQU   X'20'              any length will do
BUSY     EQU   X'10'              device status
DEVEND   EQU   X'04'
UNITCHK  EQU   X'02'
UNITEXC  EQU   X'01'
*
* Runs channel program R1 on device R2 and waits for its end. ENDING is
* then its CSW, and the condition code is 0 unless it ended unusually.
STARTIO  ST    1,CAW
         XC    ENDING,ENDING
RETRY    SIO   0(2)
         BC    8,AWAIT
         BC    2,RETRY
         BC    1,IOERROR
         TM    CSW+4,BUSY
         BO    RETRY
         LA    1,8(,1)            the first command was refused
         ST    1,CSW
         B     POSTED
AWAIT    LPSW  IOWAIT
IOINT    CH    2,IOOLD+2
         BNE   AWAIT
POSTED   OC    ENDING,CSW
         TM    CSW+5,X'3F'
         BNZ   IOERROR
         TM    CSW+4,DEVEND+UNITCHK+UNITEXC
         BZ    AWAIT
         TM    ENDING+4,UNITCHK+UNITEXC
         BR    14
IOERROR  LPSW  IOFAILED
*
* ---- The 2314 --------------------------------------------------------
*
* Job control's call, for the label and the VTOC: command R0 moves the
* R3 bytes at R1, for record R2 = 256 * track + number.
EXCP     LR    4,3
         LR    3,1
         LR    9,2
         SRL   9,8
         LR    10,2
         BAL   14,AIM
         ST    3,ACTION
         STC   0,ACTION
         ST    4,ACTION+4
         BAL   14,STARTIO
         BZ    RETURN
         B     IOERROR
*
* Reads the next block of R6. R4 = its length, or 0 at the end. The next
* count field is read too: record 1 again means that the track is done.
GETDISK  SR    4,4
         CLC   DDREAD,DDLAST
         BNLR  12
         LH    9,DDREAD
         BAL   14,LOCATE
         B     BADFILE
         LH    10,DDREAD+2
         BAL   14,AIM
         MVC   ACTION(24),GETBLOCK
         O     3,ACTION+8
         ST    3,ACTION+8
         LA    3,0(,3)
         MVC   ACTION+14(2),DDBLKSI
         BAL   14,STARTIO
         TM    ENDING+4,UNITCHK
         BO    IOERROR
         AH    4,COUNT+6
         BZR   12                 the end-of-file record
         MVC   DDREAD+3(1),COUNT+4
         CLI   NEXTCNT+4,1
         BHR   12
         LH    9,DDREAD
         LA    9,1(,9)
         SLL   9,16
         ST    9,DDREAD
         BR    12
*
* Adds a block to R6; one of no length marks the end of the file. A
* track takes 1 + (7294 - size) / (101 + size * 2137 / 2048) blocks.
PUTDISK  LH    9,DDLAST
         LH    10,DDLAST+2
         LH    7,DDBLKSI
         MH    7,=H'2137'
         SRL   7,11
         LA    7,101(,7)
         MH    7,DDLAST+2
         AH    7,DDBLKSI
         CH    7,=Y(TRACKLEN)
         BNH   PLACED
         LA    9,1(,9)
         SR    10,10
PLACED   LR    7,9
         BAL   14,LOCATE
         B     EXTEND
         BAL   14,AIM
         LA    10,1(,10)
         MVC   COUNT(4),SEEKADDR+2
         STC   10,COUNT+4
         MVI   COUNT+5,0
         STH   4,COUNT+6
         MVC   ACTION(8),PUTCOUNT
         STM   3,4,ACTION+8
         LTR   4,4
         BNZ   PUTBLOCK
         MVI   ACTION+4,SLI       no data to chain
PUTBLOCK BAL   14,STARTIO
         BNZ   IOERROR
         LTR   4,4
         BZR   12
         STH   7,DDLAST
         STH   10,DDLAST+2
         L     0,DDBYTES
         AR    0,4
         ST    0,DDBYTES
         BR    12
*
EXTEND   LTR   4,4
         BZR   12                 the end of the space marks it as well
         LH    5,DDEXTS
         L     8,CVTSPARE
         LH    9,DDSECOND
         LTR   0,9
         BZ    NOSPACE
         CH    5,=H'16'
         BNL   NOSPACE
         AR    0,8
         C     0,CVTSPEND
         BH    NOSPACE
         ST    0,CVTSPARE
         LA    0,1(,5)
         STH   0,DDEXTS
         SLL   5,2
         STH   8,DDEXTENT(5)
         STH   9,DDEXTENT+2(5)
         B     PUTDISK
NOSPACE  OC    CVTABEND,CVTABEND
         BNZR  12                 go on closing the other files
         ST    2,CVTFULL
         LA    1,X'B37'
         CLI   INSTEP,0
         BNE   ABEND
         BR    12
*
* Turns track R9 of data set R6 into a track of the volume, and returns
* to R14 + 4; or to R14 if the data set has no such track.
LOCATE   LH    0,DDEXTS
         LA    5,DDEXTENT
         LTR   0,0
         BZR   14
INEXTENT CH    9,2(,5)
         BL    LOCATED
         SH    9,2(,5)
         LA    5,4(,5)
         BCT   0,INEXTENT
         BR    14
LOCATED  AH    9,0(,5)
         B     4(,14)
*
* Sets R1 and R2 to find record R10 on track R9, and then do ACTION.
AIM      SR    8,8
         D     8,=A(HEADS)
         STH   9,SEEKADDR+2
         STH   8,SEEKADDR+4
         STC   10,SEEKADDR+6
         LH    2,DISKUNIT
         LA    1,SEEK
         BR    14
*
* ---- The card reader -------------------------------------------------
*
CARDINIT L     1,=A(CARDCCWS)
         LM    2,3,READCARD
         LA    4,80
         LR    5,2
         AH    5,=Y(80*CARDS-1)
NEXTREAD STM   2,3,0(1)
         LA    1,8(,1)
         BXLE  2,4,NEXTREAD
         MVC   0(8,1),NOOP
         BR    14
*
* R7 -> the next card in the buffer, and R9 -> its end. The condition
* code is low unless the hopper is empty.
NEXTCARD L     7,CARDNEXT
         L     9,CARDSEND
         CR    7,9
         BLR   13
         CLI   HOPPER,0
         BNER  13
         L     1,=A(CARDCCWS)
         LA    2,RDRUNIT
         BAL   14,STARTIO
         L     9,ENDING           points past the command that read none
         BZ    CARDSIN
         MVI   HOPPER,1
         TM    ENDING+4,UNITCHK
         BZ    CARDSIN
         LA    1,SENSE
         BAL   14,STARTIO
         TM    SENSED,X'40'       intervention required: no more cards
         BZ    IOERROR
CARDSIN  S     9,=A(CARDCCWS+8)
         MH    9,=H'10'
         L     7,CVTFED
         AR    7,9
         ST    7,CVTFED
         L     7,=A(CARDBUF)
         AR    9,7
         ST    7,CARDNEXT
         ST    9,CARDSEND
         CR    7,9
         BR    13
*
* Job control's call: R1 -> the next card, or 0.
CARD     BAL   13,NEXTCARD
         LA    1,0
         BNL   RETURN1
         LR    1,7
         LA    7,80(,7)
         ST    7,CARDNEXT
         B     RETURN1
*
* Fills the block from the deck of R6, first passing any decks before
* it. R4 = the bytes read, or 0 once the deck's /* has been met.
GETDECK  LR    10,3
         LA    11,0(3,4)
         LA    8,80
MORECARD LH    0,DDDECK
         LTR   0,0
         BZ    DECKDONE
         C     0,CVTDECK
         BL    BADFILE            a later deck was read first
         BAL   13,NEXTCARD
         BNL   LASTCARD
         LH    0,DDDECK
         C     0,CVTDECK
         BH    PASSCARD
         LA    0,0(7,11)          no more than the block has room for
         SR    0,10
         CR    9,0
         BNH   COPYRUN
         LR    9,0
COPYRUN  BCTR  9,0
COPYCARD CLC   0(2,7),DELIMIT
         BE    DELIMITD
         MVC   0(80,10),0(7)
         AR    10,8
         BXLE  7,8,COPYCARD
         ST    7,CARDNEXT
         CR    10,11
         BL    MORECARD
         B     DECKDONE
PASSCARD CLC   0(2,7),DELIMIT
         BE    DELIMITD
         AR    7,8
         ST    7,CARDNEXT
         B     MORECARD
DELIMITD AR    7,8
         ST    7,CARDNEXT
         L     1,CVTDECK
         LA    0,1(,1)
         ST    0,CVTDECK
         CH    1,DDDECK
         BL    MORECARD
LASTCARD XC    DDDECK,DDDECK
DECKDONE LR    4,10
         SR    4,3
         BR    12
*
* ---- The punch and the printer ---------------------------------------
*
PUTCARDS LA    2,PCHUNIT
         BAL   14,RECORDS
         O     3,WRITECMD
         O     9,WRITECMD
PUTCARD  STM   3,4,0(5)
         LA    5,8(,5)
         CR    5,7
         BL    CARDSET
         BAL   13,FLUSH
CARDSET  BXLE  3,8,PUTCARD
         B     LASTPUT
*
* The carriage moves first, as ASA control has it; then the line is
* printed without spacing. Control codes in it are printed as blanks.
PRINT    LA    2,PRTUNIT
         BAL   14,RECORDS
         SR    10,10              the length of the control character
         CLI   DDASA,C'A'
         BNE   MEASURED
         LA    10,1
MEASURED SR    4,10
         LR    11,4
         BCTR  11,0
PUTLINE  MVC   0(8,5),SPACE1
         LA    1,0(10,3)
         LTR   10,10
         BZ    MOVED
         CLI   0(3),C' '
         BE    MOVED
         LA    14,MOTIONS
         LA    0,4
MOTION   CLC   0(1,3),0(14)
         BE    KNOWN
         LA    14,2(,14)
         BCT   0,MOTION
KNOWN    MVC   0(1,5),1(14)
MOVED    EX    11,BLANKING
         O     1,WRITECMD
         ST    1,8(,5)
         ST    4,12(,5)
         LA    5,16(,5)
         CR    5,7
         BL    LINESET
         BAL   13,FLUSH
LINESET  BXLE  3,8,PUTLINE
LASTPUT  LA    13,RETURN
*
* Runs the chain up to R5. The foot of a page stops it: it goes on.
FLUSH    MVC   0(8,5),NOOP
         LA    1,CHAIN
         CR    5,1
         BER   13
         LR    5,1
RESUME   BAL   14,STARTIO
         BZR   13
         TM    ENDING+4,UNITCHK
         BO    IOERROR
         L     1,ENDING
         B     RESUME
BLANKING TR    0(0,1),GRAPHICS
*
* Prepares a loop over the block's records: R8 and R9 for BXLE, R4 the
* second word of a CCW, R5 and R7 the ends of the chain.
RECORDS  LH    8,DDLRECL
         LA    9,0(3,4)
         SR    9,8
         L     4,SPACE1+4
         BCTR  4,0
         AR    4,8
         LA    5,CHAIN
         LA    7,CHAINEND
         BR    14
*
IOWAIT   DC    0D'0',X'FE020000',A(0)
IOFAILED DC    X'00020000',A(X'E10')
ENDING   DS    D
SEEK     CCW   X'07',SEEKADDR,CC,6
SEARCH   CCW   X'31',SEEKADDR+2,CC,5
         CCW   X'08',SEARCH,0,1
ACTION   DS    3D
GETBLOCK CCW   X'12',COUNT,CC,8
         CCW   X'06',0,CC+SLI,0
         CCW   X'12',NEXTCNT,0,8
PUTCOUNT CCW   X'1D',COUNT,CD,8
READCARD CCW   X'02',CARDBUF,CC+SLI,80
SENSE    CCW   X'04',SENSED,SLI,1
SPACE1   CCW   X'0B',NUCLEUS,CC+SLI,1
NOOP     CCW   X'03',NUCLEUS,SLI,1
CHAIN    DS    24D
CHAINEND DS    D
COUNT    DS    D
NEXTCNT  DS    D
SEEKADDR DC    4H'0'
WRITECMD DC    0F'0',X'01000000'
HOPPER   DC    X'00'              1 once it is empty
SENSED   DS    X
DELIMIT  DC    C'/*'
MOTIONS  DC    C'1',X'8B',C'0',X'13',C'-',X'1B',C'+',X'03',C' ',X'0B'
GRAPHICS DC    64C' ',191AL1(*-GRAPHICS),C' '
