* Entering on-units. Each returns straight to the program, so that it may use the library freely.
IHEENDF  CSECT
         ENTRY IHECALL
*
* IHEENDF: raises ENDFILE for the file at R1.
         USING IHEENDF,15
         LA    2,MESSAGE
         LA    3,L'MESSAGE
         L     0,=V(IHEFERR)
         L     15,52(,1)          FILE.ON_ENDFILE
         LTR   15,15
         BNZR  15
         LR    15,0
         BR    15
*
* IHECALL: enters the on-unit at R1. IHEUNIT(P) is the same for the library's own PL/I.
         ENTRY IHEUNIT
IHEUNIT  L     1,0(,1)
IHECALL  LR    15,1
         BR    15
*
MESSAGE  DC    C'ENDFILE, WITH NO ON-UNIT'
         LTORG
         END
