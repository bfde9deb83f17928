* The resident supervisor. IPL reads it from track 0 into address 0.
*
* It runs one program at a time in the region above it, in problem
* state. The first is job control, with key 0. To run a step, job
* control fills in the table CVT and calls RUN: it is rolled out to the
* disk, the step runs with key 8, and job control is rolled in again.
* The interface is in docs/supervisor.md. The channel programs are in
* devices.cpy. The host defines REGION, STORAGE, MAGIC, LOADBLK, SVCPSW
* and the tracks of the system's data sets.
*
* Registers: no base is needed below 4096. R0-R2 and R15 are the
* caller's on entry. R6 -> a DD entry, R3 -> a block, R4 = its length.
* R14, R13, R12 and R11 link routines, from the innermost outwards.
*
* Wait codes, in the address of a disabled PSW:
*   000E0D  the deck is finished
*   000BAD  job control failed, or the supervisor had a program check
*   000E10  a device failed; its CSW is at 64
*   000E20  machine check
         COPY  LIBRARY/SVC
         COPY  TABLES
NUCLEUS  CSECT
         USING NUCLEUS,0
         USING DD,6
         DC    A(0,IPL)
DISKUNIT EQU   NUCLEUS+2          IPL leaves the device's address here
         ORG   NUCLEUS+16
         DC    A(CVT,0)
EXTOLD   DS    D
         DS    D
SVCOLD   EQU   NUCLEUS+SVCPSW
PGMOLD   DS    D
MCKOLD   DS    D
IOOLD    DS    D
CSW      DS    D
CAW      DS    2F
TIMER    DC    X'7FFFFFFF',F'0'
         DC    A(0,TIMEOUT)       the new PSWs
         DC    A(0,SVCALL)
PGMNEW   DC    A(0,KEYSSET)
         DC    X'00020000',A(X'E20')
         DC    A(0,IOINT)
         ORG   NUCLEUS+256        above the machine's log-out area
REGS     DS    16F                the caller's
JCREGS   DS    16F                job control's, while a step runs
JCPSW    DS    D
STEPPSW  DC    X'00810000',A(0)   key 8, problem state
FINISHED DC    X'00020000',A(X'E0D')
CRASHED  DC    X'00020000',A(X'BAD')
*
* ---- IPL -------------------------------------------------------------
*
* Storage above STORAGE can be neither read nor changed by a step. A
* machine with less than 2M leaves the loop by an addressing exception.
IPL      LM    3,5,=A(STORAGE,2048,X'200000'-1)
         LA    0,X'08'
LOCK     SSK   0,3
         BXLE  3,4,LOCK
KEYSSET  MVC   PGMNEW+4(4),=A(PGMCHECK)
         BAL   14,CARDINIT
         LA    6,JOBCTLDD
         BAL   11,LOAD
         MVC   SVCOLD(4),=X'00010000'
         B     START
*
* ---- Interruptions ---------------------------------------------------
*
SVCALL   STM   0,15,REGS
         LH    5,SVCOLD+2
         CLI   SVCOLD+3,@RUN
         BH    BADSVC
         IC    5,SVCTABLE(5)
         B     SERVICES(5)
RETURN1  ST    1,REGS+4
RETURN   LM    0,15,REGS
         LPSW  SVCOLD
*
SERVICES B     BADSVC
SVCTABLE DC    (@RUN+1)X'00'
         ORG   SVCTABLE+@EXCP
         DC    AL1(TOEXCP-SERVICES)
         ORG   SVCTABLE+@EXIT
         DC    AL1(TOEXIT-SERVICES)
         ORG   SVCTABLE+@GETMAIN
         DC    AL1(TOGETM-SERVICES)
         ORG   SVCTABLE+@ABEND
         DC    AL1(TOABEND-SERVICES,TOSPIE-SERVICES)
         ORG   SVCTABLE+@OPEN
         DC    AL1(TOOPEN-SERVICES)
         ORG   SVCTABLE+@WTO
         DC    AL1(TOWTO-SERVICES,TOREAD-SERVICES,TOWRITE-SERVICES)
         DC    AL1(TOCARD-SERVICES,TORUN-SERVICES)
TOEXIT   B     EXIT
TOGETM   B     GETMAIN
TOABEND  B     ABEND
TOOPEN   B     OPEN
TOWTO    B     WTO
TOREAD   B     READ
TOWRITE  B     WRITE
TOSPIE   ST    1,SPIEEXIT
         B     RETURN
TOEXCP   BAL   14,JCONLY
         B     EXCP
TOCARD   BAL   14,JCONLY
         B     CARD
TORUN    BAL   14,JCONLY
         B     RUN
*
JCONLY   CLI   INSTEP,0
         BER   14
BADSVC   LA    1,X'F00'
         IC    1,SVCOLD+3
         B     ABEND
*
PGMCHECK TM    PGMOLD+1,X'01'
         BZ    CRASH              not in problem state
         LH    0,PGMOLD+2
         L     15,SPIEEXIT
         LTR   15,15
         BZ    UNCAUGHT
         L     1,PGMOLD+4
         LA    1,0(,1)
         LR    2,14
         MVC   PGMOLD+5(3),SPIEEXIT+1
         XC    SPIEEXIT,SPIEEXIT
         LPSW  PGMOLD
UNCAUGHT LA    1,X'0C0'
         OR    1,0
         B     ABEND
*
TIMEOUT  TM    TIMER,X'80'
         BO    TIMEUP
         OC    TIMER(3),TIMER     SIMH interrupts a tick early
         BZ    TIMEUP
         LPSW  EXTOLD             left over from before the step
TIMEUP   LA    1,X'322'
*
* ---- The life of a step ----------------------------------------------
*
* R1 = the code. The access method gets a second to close its files.
ABEND    CLI   INSTEP,0
         BE    CRASH
         OC    CVTABEND,CVTABEND
         BNZ   ENDSTEP
         ST    1,CVTABEND
         MVC   CVTTIME,TIMER
         L     15,CLOSER
         LTR   15,15
         BZ    ENDSTEP
         XC    SPIEEXIT,SPIEEXIT
         MVC   TIMER,=F'76800'
         MVI   STEPPSW,X'01'
         ST    15,STEPPSW+4
         LPSW  STEPPSW
CRASH    LPSW  CRASHED
*
EXIT     CLI   INSTEP,0
         BNE   STEPEXIT
         LTR   15,15
         BNZ   CRASH
         LPSW  FINISHED
STEPEXIT OC    CVTABEND,CVTABEND
         BNZ   ENDSTEP
         N     15,=F'4095'
         ST    15,CVTCODE
         MVC   CVTTIME,TIMER
ENDSTEP  MVC   CVTUSED,FREE
         MVC   TASK(TASKLEN),JCTASK
         LA    6,ROLLDD
         XC    DDREAD,DDREAD
         BAL   11,LOAD
         MVC   FREE,JCTASK+(FREE-TASK)  LOAD left out what GETMAIN gave
         LM    0,15,JCREGS
         LPSW  JCPSW
*
* Job control's call: run the program that CVTPGM describes.
RUN      MVC   JCREGS(64),REGS
         MVC   JCPSW,SVCOLD
         MVC   JCTASK,TASK
         LA    6,ROLLDD
         XC    DDLAST,DDLAST
         L     3,=A(REGION)
ROLLOUT  L     4,FREE
         SR    4,3
         CH    4,DDBLKSI
         BNH   ROLLBLK
         LH    4,DDBLKSI
ROLLBLK  BAL   12,PUTDISK
         AR    3,4
         C     3,FREE
         BL    ROLLOUT
*
         XC    TASK(TASKLEN),TASK
         MVI   INSTEP,1
         MVC   LIMIT,CVTLIMIT
         LM    3,5,=A(REGION,2048,STORAGE-1)
         LA    0,X'80'
SETKEY   C     3,LIMIT
         BL    KEYKNOWN
         LA    0,X'08'
KEYKNOWN SSK   0,3
         BXLE  3,4,SETKEY
         L     6,=A(CVTPGM)
         BAL   11,LOAD
         L     1,=A(REGION)
         MVC   HDRPARM-HDR(L'HDRPARM,1),CVTPARM
         MVI   STEPPSW,0
         OC    CVTTIME,CVTTIME
         BZ    UNTIMED
         MVC   TIMER,CVTTIME
         MVI   STEPPSW,X'01'
UNTIMED  MVC   SVCOLD(4),STEPPSW
START    L     1,=A(REGION)
         USING HDR,1
         L     15,HDRENTRY
         ST    15,SVCOLD+4
         LA    1,HDRPARM
         DROP  1
         LPSW  SVCOLD
*
* Reads the program in data set R6 into the region.
LOAD     L     3,=A(REGION)
         BAL   12,GETDISK
         USING HDR,3
         LA    1,X'106'
         CLC   HDRMAGIC,=A(MAGIC)
         BNE   ABEND
         MVC   FREE,HDREND
         DROP  3
         LA    1,X'80A'
         CLC   FREE,LIMIT
         BH    ABEND
LOADMORE AR    3,4
         BAL   12,GETDISK
         LTR   4,4
         BNZ   LOADMORE
         BR    11
*
GETMAIN  L     1,FREE
         LR    2,0
         LA    2,7(1,2)
         N     2,=F'-8'
         CL    0,LIMIT
         BH    NOROOM
         CL    2,LIMIT
         BH    NOROOM
         ST    2,FREE
         B     RETURN1
NOROOM   LA    1,X'80A'
         B     ABEND
*
* ---- Files -----------------------------------------------------------
*
* Abends unless the R4 bytes at R1 are the caller's. R3 = R1.
OWNED    LA    3,0(,1)
         C     3,=A(REGION)
         BL    FOREIGN
         LA    5,0(3,4)
         C     5,LIMIT
         BNHR  14
FOREIGN  LA    1,X'0C4'
         B     ABEND
*
* A line in the job log. The + tells it from the system's own.
WTO      LTR   4,0
         BNP   RETURN
         CH    4,=Y(L'WTOTEXT)
         BNH   WTOFITS
         LA    4,L'WTOTEXT
WTOFITS  BAL   14,OWNED
         BCTR  4,0
         EX    4,WTOMOVE
         LA    3,WTOLINE
         LA    4,2(,4)
         LA    6,WTODD
         STH   4,DDLRECL
         B     PRINT
WTOMOVE  MVC   WTOTEXT(0),0(3)
*
* Settles the attributes of DCB R1: the program's, else the DD's or the
* label's, else a default. Records that exist keep theirs.
OPEN     ST    0,CLOSER
         LA    4,DCBLEN
         BAL   14,OWNED
         USING DCB,3
         LA    2,1
         L     6,=A(CVTDD)
FINDDD   LA    1,1
         C     2,CVTDDS
         BH    RETURN1
         CLC   DDNAME,DCBNAME
         BE    FOUNDDD
         LA    2,1(,2)
         LA    6,DDLEN(,6)
         B     FINDDD
FOUNDDD  LA    1,2
         LH    8,DCBLRECL
         LTR   8,8
         BP    ASKBLK
         LH    8,DDJCLREC
ASKBLK   LH    9,DCBBLKSI
         LTR   9,9
         BP    ASKED
         LH    9,DDJCLBLK
ASKED    TM    DCBFLAGS,DCBOUT
         BO    OPENOUT
         CLI   DDUSE,C'A'
         BE    RETURN1
         CLI   DDUSE,C'B'
         BE    RETURN1
         CLI   DDKIND+1,READER
         BE    SAMELEN
         B     IFFILLED
OPENOUT  CLI   DDUSE,C'I'
         BE    RETURN1
         CLI   DDMOD,C'M'
         BNE   CHOOSE
IFFILLED OC    DDLAST,DDLAST
         BZ    CHOOSE
         LH    9,DDBLKSI
SAMELEN  LTR   8,8
         BZ    CHOOSE
         CH    8,DDLRECL
         BNE   RETURN1
CHOOSE   LTR   8,8
         BP    HAVELEN
         AH    8,DDLRECL
         BP    HAVELEN
         LA    8,80
         TM    DCBFLAGS,DCBASA
         BZ    HAVELEN
         LA    8,121
HAVELEN  LA    7,80
         CLI   DDUSE,C'B'
         BE    FITS
         LH    7,=Y(TRACKLEN)
         CLI   DDUSE,C'A'
         BNE   FITS
         LA    7,133
         CLI   DDASA,C'A'
         BE    FITS
         TM    DCBFLAGS,DCBASA
         BO    FITS
         LA    7,132
FITS     CR    8,7
         BH    RETURN1
         LTR   5,9
         BP    HAVEBLK
         AH    5,DDBLKSI
         BP    HAVEBLK
         LA    5,960
HAVEBLK  CH    5,=Y(TRACKLEN)
         BH    RETURN1
         LR    9,5
         SR    4,4
         DR    4,8
         SR    9,4                whole records, and at least one
         BP    SETTLED
         LR    9,8
SETTLED  STH   8,DCBLRECL
         STH   9,DCBBLKSI
         STH   2,DCBDD
         STH   8,DDLRECL
         STH   9,DDBLKSI
         XC    DDREAD,DDREAD
         SR    1,1
         TM    DCBFLAGS,DCBOUT
         BZ    RETURN1
         MVI   DDWRITTN,C'W'
         TM    DCBFLAGS,DCBASA
         BZ    POSITION
         MVI   DDASA,C'A'
POSITION CLI   DDMOD,C'M'
         BE    RETURN1
         ST    1,DDLAST
         B     RETURN1
         DROP  3
*
* R6 = the entry for R2: a step gives a number, job control an address.
ENTRY    LR    6,2
         CLI   INSTEP,0
         BER   14
         BCTR  6,0
         CL    6,CVTDDS
         BNL   BADFILE
         MH    6,=Y(DDLEN)
         A     6,=A(CVTDD)
         BR    14
BADFILE  LA    1,X'001'
         B     ABEND
*
READ     BAL   14,ENTRY
         LH    4,DDBLKSI
         BAL   14,OWNED
         LA    12,READDONE
         CLI   DDKIND+1,DISK
         BE    GETDISK
         CLI   DDKIND+1,READER
         BE    GETDECK
         SR    4,4
READDONE ST    4,REGS
         B     RETURN
*
WRITE    BAL   14,ENTRY
         LR    4,0
         CH    4,DDBLKSI
         BH    BADFILE
         BAL   14,OWNED
         LA    12,RETURN
         CLI   DDKIND+1,DISK
         BE    PUTDISK
         CLI   DDKIND+1,PUNCH
         BE    PUTCARDS
         CLI   DDKIND+1,PRINTER
         BE    PRINT
         BR    12
*
         COPY  DEVICES
         LTORG
*
* ---- Data ------------------------------------------------------------
*
TASK     DS    0F                 of the program that is running
FREE     DS    A                  the next address for GETMAIN
LIMIT    DC    A(STORAGE)
SPIEEXIT DC    A(0)
CLOSER   DC    A(0)
INSTEP   DC    X'00'
TASKLEN  EQU   *-TASK
         DS    0F
JCTASK   DS    XL(TASKLEN)
*
WTOLINE  DC    C'+'
WTOTEXT  DS    CL131
WTODD    DC    0F'0',(DDEXTENT-DD)X'00'
*
JOBCTLDD DC    0F'0',(DDEXTENT-DD)X'00',Y(JOBCTL_TRACK,JOBCTL_TRACKS)
         ORG   JOBCTLDD+DDBLKSI-DD
         DC    Y(LOADBLK)
         ORG   JOBCTLDD+DDLAST-DD
         DC    Y(JOBCTL_TRACKS,0)
         ORG   JOBCTLDD+DDEXTS-DD
         DC    H'1'
         ORG   ,
ROLLDD   DC    0F'0',(DDEXTENT-DD)X'00',Y(ROLLOUT_TRACK,ROLLOUT_TRACKS)
         ORG   ROLLDD+DDBLKSI-DD
         DC    Y(LOADBLK)
         ORG   ROLLDD+DDEXTS-DD
         DC    H'1'
         ORG   ,
*
* What job control and the supervisor tell each other; jobctl/tables.inc
* has the same in PL/I. Address 16 points to it.
CVT      DS    0D
         DC    A(REGION,STORAGE)
CVTLIMIT DS    A                  where the step's region ends
CVTTIME  DS    F                  in 1/76800 s, or 0; afterwards, left
CVTCODE  DS    F                  the step's return code
CVTABEND DS    F                  or its abend code
CVTUSED  DS    A                  the end of the storage that it took
CVTSPARE DS    F                  first track for secondary extents
CVTSPEND DS    F                  and the track after the last
CVTDECK  DS    F                  the deck that the reader stands in
CVTDDS   DS    F                  the step's number of DDs
CVTFULL  DS    F                  the number of the DD that ran out of space
CVTFED   DC    F'0'               bytes that the reader has given
CARDNEXT DC    A(0)               those from here
CARDSEND DC    A(0)               to here are still in the buffer
CVTPARM  DS    CL104
CVTPGM   DS    XL(DDLEN)
CVTDD    EQU   *
*
* The DD entries and the reader's buffer fill the room up to the region.
CARDCCWS EQU   CVT+(CVTDD-CVT+MAXDDS*DDLEN+7)/8*8
CARDS    EQU   (REGION-(CARDCCWS-NUCLEUS)-8)/88
CARDBUF  EQU   CARDCCWS+8*CARDS+8
