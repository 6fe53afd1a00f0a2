module m
contains
  subroutine s0(a, b)
    real :: a(:), b(:)
    a = a + b * 1.5
  end subroutine
  subroutine s1(a, b)
    real :: a(:), b(:)
    a = a + b * 2.5
  end subroutine
  subroutine s2(a, b)
    real :: a(:), b(:)
    a = a + b * 3.5
  end subroutine
  subroutine s3(a, b)
    real :: a(:), b(:)
    a = a + b * 4.5
  end subroutine
  subroutine s4(a, b)
    real :: a(:), b(:)
    a = a + b * 5.5
  end subroutine
  subroutine s5(a, b)
    real :: a(:), b(:)
    a = a + b * 6.5
  end subroutine
  subroutine s6(a, b)
    real :: a(:), b(:)
    a = a + b * 7.5
  end subroutine
  subroutine s7(a, b)
    real :: a(:), b(:)
    a = a + b * 8.5
  end subroutine
  subroutine s8(a, b)
    real :: a(:), b(:)
    a = a + b * 9.5
  end subroutine
  subroutine s9(a, b)
    real :: a(:), b(:)
    a = a + b * 10.5
  end subroutine
  subroutine s10(a, b)
    real :: a(:), b(:)
    a = a + b * 11.5
  end subroutine
  subroutine s11(a, b)
    real :: a(:), b(:)
    a = a + b * 12.5
  end subroutine
  subroutine s12(a, b)
    real :: a(:), b(:)
    a = a + b * 13.5
  end subroutine
  subroutine s13(a, b)
    real :: a(:), b(:)
    a = a + b * 14.5
  end subroutine
  subroutine s14(a, b)
    real :: a(:), b(:)
    a = a + b * 15.5
  end subroutine
  subroutine s15(a, b)
    real :: a(:), b(:)
    a = a + b * 16.5
  end subroutine
  subroutine s16(a, b)
    real :: a(:), b(:)
    a = a + b * 17.5
  end subroutine
  subroutine s17(a, b)
    real :: a(:), b(:)
    a = a + b * 18.5
  end subroutine
  subroutine s18(a, b)
    real :: a(:), b(:)
    a = a + b * 19.5
  end subroutine
  subroutine s19(a, b)
    real :: a(:), b(:)
    a = a + b * 20.5
  end subroutine
  subroutine s20(a, b)
    real :: a(:), b(:)
    a = a + b * 21.5
  end subroutine
  subroutine s21(a, b)
    real :: a(:), b(:)
    a = a + b * 22.5
  end subroutine
  subroutine s22(a, b)
    real :: a(:), b(:)
    a = a + b * 23.5
  end subroutine
  subroutine s23(a, b)
    real :: a(:), b(:)
    a = a + b * 24.5
  end subroutine
  subroutine s24(a, b)
    real :: a(:), b(:)
    a = a + b * 25.5
  end subroutine
  subroutine s25(a, b)
    real :: a(:), b(:)
    a = a + b * 26.5
  end subroutine
  subroutine s26(a, b)
    real :: a(:), b(:)
    a = a + b * 27.5
  end subroutine
  subroutine s27(a, b)
    real :: a(:), b(:)
    a = a + b * 28.5
  end subroutine
  subroutine s28(a, b)
    real :: a(:), b(:)
    a = a + b * 29.5
  end subroutine
  subroutine s29(a, b)
    real :: a(:), b(:)
    a = a + b * 30.5
  end subroutine
  subroutine s30(a, b)
    real :: a(:), b(:)
    a = a + b * 31.5
  end subroutine
  subroutine s31(a, b)
    real :: a(:), b(:)
    a = a + b * 32.5
  end subroutine
  subroutine s32(a, b)
    real :: a(:), b(:)
    a = a + b * 33.5
  end subroutine
  subroutine s33(a, b)
    real :: a(:), b(:)
    a = a + b * 34.5
  end subroutine
  subroutine s34(a, b)
    real :: a(:), b(:)
    a = a + b * 35.5
  end subroutine
  subroutine s35(a, b)
    real :: a(:), b(:)
    a = a + b * 36.5
  end subroutine
  subroutine s36(a, b)
    real :: a(:), b(:)
    a = a + b * 37.5
  end subroutine
  subroutine s37(a, b)
    real :: a(:), b(:)
    a = a + b * 38.5
  end subroutine
  subroutine s38(a, b)
    real :: a(:), b(:)
    a = a + b * 39.5
  end subroutine
  subroutine s39(a, b)
    real :: a(:), b(:)
    a = a + b * 40.5
  end subroutine
  subroutine s40(a, b)
    real :: a(:), b(:)
    a = a + b * 41.5
  end subroutine
  subroutine s41(a, b)
    real :: a(:), b(:)
    a = a + b * 42.5
  end subroutine
  subroutine s42(a, b)
    real :: a(:), b(:)
    a = a + b * 43.5
  end subroutine
  subroutine s43(a, b)
    real :: a(:), b(:)
    a = a + b * 44.5
  end subroutine
  subroutine s44(a, b)
    real :: a(:), b(:)
    a = a + b * 45.5
  end subroutine
  subroutine s45(a, b)
    real :: a(:), b(:)
    a = a + b * 46.5
  end subroutine
  subroutine s46(a, b)
    real :: a(:), b(:)
    a = a + b * 47.5
  end subroutine
  subroutine s47(a, b)
    real :: a(:), b(:)
    a = a + b * 48.5
  end subroutine
  subroutine s48(a, b)
    real :: a(:), b(:)
    a = a + b * 49.5
  end subroutine
  subroutine s49(a, b)
    real :: a(:), b(:)
    a = a + b * 50.5
  end subroutine
  subroutine s50(a, b)
    real :: a(:), b(:)
    a = a + b * 51.5
  end subroutine
  subroutine s51(a, b)
    real :: a(:), b(:)
    a = a + b * 52.5
  end subroutine
  subroutine s52(a, b)
    real :: a(:), b(:)
    a = a + b * 53.5
  end subroutine
  subroutine s53(a, b)
    real :: a(:), b(:)
    a = a + b * 54.5
  end subroutine
  subroutine s54(a, b)
    real :: a(:), b(:)
    a = a + b * 55.5
  end subroutine
  subroutine s55(a, b)
    real :: a(:), b(:)
    a = a + b * 56.5
  end subroutine
  subroutine s56(a, b)
    real :: a(:), b(:)
    a = a + b * 57.5
  end subroutine
  subroutine s57(a, b)
    real :: a(:), b(:)
    a = a + b * 58.5
  end subroutine
  subroutine s58(a, b)
    real :: a(:), b(:)
    a = a + b * 59.5
  end subroutine
  subroutine s59(a, b)
    real :: a(:), b(:)
    a = a + b * 60.5
  end subroutine
  subroutine s60(a, b)
    real :: a(:), b(:)
    a = a + b * 61.5
  end subroutine
  subroutine s61(a, b)
    real :: a(:), b(:)
    a = a + b * 62.5
  end subroutine
  subroutine s62(a, b)
    real :: a(:), b(:)
    a = a + b * 63.5
  end subroutine
  subroutine s63(a, b)
    real :: a(:), b(:)
    a = a + b * 64.5
  end subroutine
  subroutine s64(a, b)
    real :: a(:), b(:)
    a = a + b * 65.5
  end subroutine
  subroutine s65(a, b)
    real :: a(:), b(:)
    a = a + b * 66.5
  end subroutine
  subroutine s66(a, b)
    real :: a(:), b(:)
    a = a + b * 67.5
  end subroutine
  subroutine s67(a, b)
    real :: a(:), b(:)
    a = a + b * 68.5
  end subroutine
  subroutine s68(a, b)
    real :: a(:), b(:)
    a = a + b * 69.5
  end subroutine
  subroutine s69(a, b)
    real :: a(:), b(:)
    a = a + b * 70.5
  end subroutine
  subroutine s70(a, b)
    real :: a(:), b(:)
    a = a + b * 71.5
  end subroutine
  subroutine s71(a, b)
    real :: a(:), b(:)
    a = a + b * 72.5
  end subroutine
  subroutine s72(a, b)
    real :: a(:), b(:)
    a = a + b * 73.5
  end subroutine
  subroutine s73(a, b)
    real :: a(:), b(:)
    a = a + b * 74.5
  end subroutine
  subroutine s74(a, b)
    real :: a(:), b(:)
    a = a + b * 75.5
  end subroutine
  subroutine s75(a, b)
    real :: a(:), b(:)
    a = a + b * 76.5
  end subroutine
  subroutine s76(a, b)
    real :: a(:), b(:)
    a = a + b * 77.5
  end subroutine
  subroutine s77(a, b)
    real :: a(:), b(:)
    a = a + b * 78.5
  end subroutine
  subroutine s78(a, b)
    real :: a(:), b(:)
    a = a + b * 79.5
  end subroutine
  subroutine s79(a, b)
    real :: a(:), b(:)
    a = a + b * 80.5
  end subroutine
  subroutine s80(a, b)
    real :: a(:), b(:)
    a = a + b * 81.5
  end subroutine
  subroutine s81(a, b)
    real :: a(:), b(:)
    a = a + b * 82.5
  end subroutine
  subroutine s82(a, b)
    real :: a(:), b(:)
    a = a + b * 83.5
  end subroutine
  subroutine s83(a, b)
    real :: a(:), b(:)
    a = a + b * 84.5
  end subroutine
  subroutine s84(a, b)
    real :: a(:), b(:)
    a = a + b * 85.5
  end subroutine
  subroutine s85(a, b)
    real :: a(:), b(:)
    a = a + b * 86.5
  end subroutine
  subroutine s86(a, b)
    real :: a(:), b(:)
    a = a + b * 87.5
  end subroutine
  subroutine s87(a, b)
    real :: a(:), b(:)
    a = a + b * 88.5
  end subroutine
  subroutine s88(a, b)
    real :: a(:), b(:)
    a = a + b * 89.5
  end subroutine
  subroutine s89(a, b)
    real :: a(:), b(:)
    a = a + b * 90.5
  end subroutine
  subroutine s90(a, b)
    real :: a(:), b(:)
    a = a + b * 91.5
  end subroutine
  subroutine s91(a, b)
    real :: a(:), b(:)
    a = a + b * 92.5
  end subroutine
  subroutine s92(a, b)
    real :: a(:), b(:)
    a = a + b * 93.5
  end subroutine
  subroutine s93(a, b)
    real :: a(:), b(:)
    a = a + b * 94.5
  end subroutine
  subroutine s94(a, b)
    real :: a(:), b(:)
    a = a + b * 95.5
  end subroutine
  subroutine s95(a, b)
    real :: a(:), b(:)
    a = a + b * 96.5
  end subroutine
  subroutine s96(a, b)
    real :: a(:), b(:)
    a = a + b * 97.5
  end subroutine
  subroutine s97(a, b)
    real :: a(:), b(:)
    a = a + b * 98.5
  end subroutine
  subroutine s98(a, b)
    real :: a(:), b(:)
    a = a + b * 99.5
  end subroutine
  subroutine s99(a, b)
    real :: a(:), b(:)
    a = a + b * 100.5
  end subroutine
  subroutine s100(a, b)
    real :: a(:), b(:)
    a = a + b * 101.5
  end subroutine
  subroutine s101(a, b)
    real :: a(:), b(:)
    a = a + b * 102.5
  end subroutine
  subroutine s102(a, b)
    real :: a(:), b(:)
    a = a + b * 103.5
  end subroutine
  subroutine s103(a, b)
    real :: a(:), b(:)
    a = a + b * 104.5
  end subroutine
  subroutine s104(a, b)
    real :: a(:), b(:)
    a = a + b * 105.5
  end subroutine
  subroutine s105(a, b)
    real :: a(:), b(:)
    a = a + b * 106.5
  end subroutine
  subroutine s106(a, b)
    real :: a(:), b(:)
    a = a + b * 107.5
  end subroutine
  subroutine s107(a, b)
    real :: a(:), b(:)
    a = a + b * 108.5
  end subroutine
  subroutine s108(a, b)
    real :: a(:), b(:)
    a = a + b * 109.5
  end subroutine
  subroutine s109(a, b)
    real :: a(:), b(:)
    a = a + b * 110.5
  end subroutine
  subroutine s110(a, b)
    real :: a(:), b(:)
    a = a + b * 111.5
  end subroutine
  subroutine s111(a, b)
    real :: a(:), b(:)
    a = a + b * 112.5
  end subroutine
  subroutine s112(a, b)
    real :: a(:), b(:)
    a = a + b * 113.5
  end subroutine
  subroutine s113(a, b)
    real :: a(:), b(:)
    a = a + b * 114.5
  end subroutine
  subroutine s114(a, b)
    real :: a(:), b(:)
    a = a + b * 115.5
  end subroutine
  subroutine s115(a, b)
    real :: a(:), b(:)
    a = a + b * 116.5
  end subroutine
  subroutine s116(a, b)
    real :: a(:), b(:)
    a = a + b * 117.5
  end subroutine
  subroutine s117(a, b)
    real :: a(:), b(:)
    a = a + b * 118.5
  end subroutine
  subroutine s118(a, b)
    real :: a(:), b(:)
    a = a + b * 119.5
  end subroutine
  subroutine s119(a, b)
    real :: a(:), b(:)
    a = a + b * 120.5
  end subroutine
  subroutine s120(a, b)
    real :: a(:), b(:)
    a = a + b * 121.5
  end subroutine
  subroutine s121(a, b)
    real :: a(:), b(:)
    a = a + b * 122.5
  end subroutine
  subroutine s122(a, b)
    real :: a(:), b(:)
    a = a + b * 123.5
  end subroutine
  subroutine s123(a, b)
    real :: a(:), b(:)
    a = a + b * 124.5
  end subroutine
  subroutine s124(a, b)
    real :: a(:), b(:)
    a = a + b * 125.5
  end subroutine
  subroutine s125(a, b)
    real :: a(:), b(:)
    a = a + b * 126.5
  end subroutine
  subroutine s126(a, b)
    real :: a(:), b(:)
    a = a + b * 127.5
  end subroutine
  subroutine s127(a, b)
    real :: a(:), b(:)
    a = a + b * 128.5
  end subroutine
  subroutine s128(a, b)
    real :: a(:), b(:)
    a = a + b * 129.5
  end subroutine
  subroutine s129(a, b)
    real :: a(:), b(:)
    a = a + b * 130.5
  end subroutine
  subroutine s130(a, b)
    real :: a(:), b(:)
    a = a + b * 131.5
  end subroutine
  subroutine s131(a, b)
    real :: a(:), b(:)
    a = a + b * 132.5
  end subroutine
  subroutine s132(a, b)
    real :: a(:), b(:)
    a = a + b * 133.5
  end subroutine
  subroutine s133(a, b)
    real :: a(:), b(:)
    a = a + b * 134.5
  end subroutine
  subroutine s134(a, b)
    real :: a(:), b(:)
    a = a + b * 135.5
  end subroutine
  subroutine s135(a, b)
    real :: a(:), b(:)
    a = a + b * 136.5
  end subroutine
  subroutine s136(a, b)
    real :: a(:), b(:)
    a = a + b * 137.5
  end subroutine
  subroutine s137(a, b)
    real :: a(:), b(:)
    a = a + b * 138.5
  end subroutine
  subroutine s138(a, b)
    real :: a(:), b(:)
    a = a + b * 139.5
  end subroutine
  subroutine s139(a, b)
    real :: a(:), b(:)
    a = a + b * 140.5
  end subroutine
  subroutine s140(a, b)
    real :: a(:), b(:)
    a = a + b * 141.5
  end subroutine
  subroutine s141(a, b)
    real :: a(:), b(:)
    a = a + b * 142.5
  end subroutine
  subroutine s142(a, b)
    real :: a(:), b(:)
    a = a + b * 143.5
  end subroutine
  subroutine s143(a, b)
    real :: a(:), b(:)
    a = a + b * 144.5
  end subroutine
  subroutine s144(a, b)
    real :: a(:), b(:)
    a = a + b * 145.5
  end subroutine
  subroutine s145(a, b)
    real :: a(:), b(:)
    a = a + b * 146.5
  end subroutine
  subroutine s146(a, b)
    real :: a(:), b(:)
    a = a + b * 147.5
  end subroutine
  subroutine s147(a, b)
    real :: a(:), b(:)
    a = a + b * 148.5
  end subroutine
  subroutine s148(a, b)
    real :: a(:), b(:)
    a = a + b * 149.5
  end subroutine
  subroutine s149(a, b)
    real :: a(:), b(:)
    a = a + b * 150.5
  end subroutine
  subroutine s150(a, b)
    real :: a(:), b(:)
    a = a + b * 151.5
  end subroutine
  subroutine s151(a, b)
    real :: a(:), b(:)
    a = a + b * 152.5
  end subroutine
  subroutine s152(a, b)
    real :: a(:), b(:)
    a = a + b * 153.5
  end subroutine
  subroutine s153(a, b)
    real :: a(:), b(:)
    a = a + b * 154.5
  end subroutine
  subroutine s154(a, b)
    real :: a(:), b(:)
    a = a + b * 155.5
  end subroutine
  subroutine s155(a, b)
    real :: a(:), b(:)
    a = a + b * 156.5
  end subroutine
  subroutine s156(a, b)
    real :: a(:), b(:)
    a = a + b * 157.5
  end subroutine
  subroutine s157(a, b)
    real :: a(:), b(:)
    a = a + b * 158.5
  end subroutine
  subroutine s158(a, b)
    real :: a(:), b(:)
    a = a + b * 159.5
  end subroutine
  subroutine s159(a, b)
    real :: a(:), b(:)
    a = a + b * 160.5
  end subroutine
  subroutine s160(a, b)
    real :: a(:), b(:)
    a = a + b * 161.5
  end subroutine
  subroutine s161(a, b)
    real :: a(:), b(:)
    a = a + b * 162.5
  end subroutine
  subroutine s162(a, b)
    real :: a(:), b(:)
    a = a + b * 163.5
  end subroutine
  subroutine s163(a, b)
    real :: a(:), b(:)
    a = a + b * 164.5
  end subroutine
  subroutine s164(a, b)
    real :: a(:), b(:)
    a = a + b * 165.5
  end subroutine
  subroutine s165(a, b)
    real :: a(:), b(:)
    a = a + b * 166.5
  end subroutine
  subroutine s166(a, b)
    real :: a(:), b(:)
    a = a + b * 167.5
  end subroutine
  subroutine s167(a, b)
    real :: a(:), b(:)
    a = a + b * 168.5
  end subroutine
  subroutine s168(a, b)
    real :: a(:), b(:)
    a = a + b * 169.5
  end subroutine
  subroutine s169(a, b)
    real :: a(:), b(:)
    a = a + b * 170.5
  end subroutine
  subroutine s170(a, b)
    real :: a(:), b(:)
    a = a + b * 171.5
  end subroutine
  subroutine s171(a, b)
    real :: a(:), b(:)
    a = a + b * 172.5
  end subroutine
  subroutine s172(a, b)
    real :: a(:), b(:)
    a = a + b * 173.5
  end subroutine
  subroutine s173(a, b)
    real :: a(:), b(:)
    a = a + b * 174.5
  end subroutine
  subroutine s174(a, b)
    real :: a(:), b(:)
    a = a + b * 175.5
  end subroutine
  subroutine s175(a, b)
    real :: a(:), b(:)
    a = a + b * 176.5
  end subroutine
  subroutine s176(a, b)
    real :: a(:), b(:)
    a = a + b * 177.5
  end subroutine
  subroutine s177(a, b)
    real :: a(:), b(:)
    a = a + b * 178.5
  end subroutine
  subroutine s178(a, b)
    real :: a(:), b(:)
    a = a + b * 179.5
  end subroutine
  subroutine s179(a, b)
    real :: a(:), b(:)
    a = a + b * 180.5
  end subroutine
  subroutine s180(a, b)
    real :: a(:), b(:)
    a = a + b * 181.5
  end subroutine
  subroutine s181(a, b)
    real :: a(:), b(:)
    a = a + b * 182.5
  end subroutine
  subroutine s182(a, b)
    real :: a(:), b(:)
    a = a + b * 183.5
  end subroutine
  subroutine s183(a, b)
    real :: a(:), b(:)
    a = a + b * 184.5
  end subroutine
  subroutine s184(a, b)
    real :: a(:), b(:)
    a = a + b * 185.5
  end subroutine
  subroutine s185(a, b)
    real :: a(:), b(:)
    a = a + b * 186.5
  end subroutine
  subroutine s186(a, b)
    real :: a(:), b(:)
    a = a + b * 187.5
  end subroutine
  subroutine s187(a, b)
    real :: a(:), b(:)
    a = a + b * 188.5
  end subroutine
  subroutine s188(a, b)
    real :: a(:), b(:)
    a = a + b * 189.5
  end subroutine
  subroutine s189(a, b)
    real :: a(:), b(:)
    a = a + b * 190.5
  end subroutine
  subroutine s190(a, b)
    real :: a(:), b(:)
    a = a + b * 191.5
  end subroutine
  subroutine s191(a, b)
    real :: a(:), b(:)
    a = a + b * 192.5
  end subroutine
  subroutine s192(a, b)
    real :: a(:), b(:)
    a = a + b * 193.5
  end subroutine
  subroutine s193(a, b)
    real :: a(:), b(:)
    a = a + b * 194.5
  end subroutine
  subroutine s194(a, b)
    real :: a(:), b(:)
    a = a + b * 195.5
  end subroutine
  subroutine s195(a, b)
    real :: a(:), b(:)
    a = a + b * 196.5
  end subroutine
  subroutine s196(a, b)
    real :: a(:), b(:)
    a = a + b * 197.5
  end subroutine
  subroutine s197(a, b)
    real :: a(:), b(:)
    a = a + b * 198.5
  end subroutine
  subroutine s198(a, b)
    real :: a(:), b(:)
    a = a + b * 199.5
  end subroutine
  subroutine s199(a, b)
    real :: a(:), b(:)
    a = a + b * 200.5
  end subroutine
  subroutine s200(a, b)
    real :: a(:), b(:)
    a = a + b * 201.5
  end subroutine
  subroutine s201(a, b)
    real :: a(:), b(:)
    a = a + b * 202.5
  end subroutine
  subroutine s202(a, b)
    real :: a(:), b(:)
    a = a + b * 203.5
  end subroutine
  subroutine s203(a, b)
    real :: a(:), b(:)
    a = a + b * 204.5
  end subroutine
  subroutine s204(a, b)
    real :: a(:), b(:)
    a = a + b * 205.5
  end subroutine
  subroutine s205(a, b)
    real :: a(:), b(:)
    a = a + b * 206.5
  end subroutine
  subroutine s206(a, b)
    real :: a(:), b(:)
    a = a + b * 207.5
  end subroutine
  subroutine s207(a, b)
    real :: a(:), b(:)
    a = a + b * 208.5
  end subroutine
  subroutine s208(a, b)
    real :: a(:), b(:)
    a = a + b * 209.5
  end subroutine
  subroutine s209(a, b)
    real :: a(:), b(:)
    a = a + b * 210.5
  end subroutine
  subroutine s210(a, b)
    real :: a(:), b(:)
    a = a + b * 211.5
  end subroutine
  subroutine s211(a, b)
    real :: a(:), b(:)
    a = a + b * 212.5
  end subroutine
  subroutine s212(a, b)
    real :: a(:), b(:)
    a = a + b * 213.5
  end subroutine
  subroutine s213(a, b)
    real :: a(:), b(:)
    a = a + b * 214.5
  end subroutine
  subroutine s214(a, b)
    real :: a(:), b(:)
    a = a + b * 215.5
  end subroutine
  subroutine s215(a, b)
    real :: a(:), b(:)
    a = a + b * 216.5
  end subroutine
  subroutine s216(a, b)
    real :: a(:), b(:)
    a = a + b * 217.5
  end subroutine
  subroutine s217(a, b)
    real :: a(:), b(:)
    a = a + b * 218.5
  end subroutine
  subroutine s218(a, b)
    real :: a(:), b(:)
    a = a + b * 219.5
  end subroutine
  subroutine s219(a, b)
    real :: a(:), b(:)
    a = a + b * 220.5
  end subroutine
  subroutine s220(a, b)
    real :: a(:), b(:)
    a = a + b * 221.5
  end subroutine
  subroutine s221(a, b)
    real :: a(:), b(:)
    a = a + b * 222.5
  end subroutine
  subroutine s222(a, b)
    real :: a(:), b(:)
    a = a + b * 223.5
  end subroutine
  subroutine s223(a, b)
    real :: a(:), b(:)
    a = a + b * 224.5
  end subroutine
  subroutine s224(a, b)
    real :: a(:), b(:)
    a = a + b * 225.5
  end subroutine
  subroutine s225(a, b)
    real :: a(:), b(:)
    a = a + b * 226.5
  end subroutine
  subroutine s226(a, b)
    real :: a(:), b(:)
    a = a + b * 227.5
  end subroutine
  subroutine s227(a, b)
    real :: a(:), b(:)
    a = a + b * 228.5
  end subroutine
  subroutine s228(a, b)
    real :: a(:), b(:)
    a = a + b * 229.5
  end subroutine
  subroutine s229(a, b)
    real :: a(:), b(:)
    a = a + b * 230.5
  end subroutine
  subroutine s230(a, b)
    real :: a(:), b(:)
    a = a + b * 231.5
  end subroutine
  subroutine s231(a, b)
    real :: a(:), b(:)
    a = a + b * 232.5
  end subroutine
  subroutine s232(a, b)
    real :: a(:), b(:)
    a = a + b * 233.5
  end subroutine
  subroutine s233(a, b)
    real :: a(:), b(:)
    a = a + b * 234.5
  end subroutine
  subroutine s234(a, b)
    real :: a(:), b(:)
    a = a + b * 235.5
  end subroutine
  subroutine s235(a, b)
    real :: a(:), b(:)
    a = a + b * 236.5
  end subroutine
  subroutine s236(a, b)
    real :: a(:), b(:)
    a = a + b * 237.5
  end subroutine
  subroutine s237(a, b)
    real :: a(:), b(:)
    a = a + b * 238.5
  end subroutine
  subroutine s238(a, b)
    real :: a(:), b(:)
    a = a + b * 239.5
  end subroutine
  subroutine s239(a, b)
    real :: a(:), b(:)
    a = a + b * 240.5
  end subroutine
  subroutine s240(a, b)
    real :: a(:), b(:)
    a = a + b * 241.5
  end subroutine
  subroutine s241(a, b)
    real :: a(:), b(:)
    a = a + b * 242.5
  end subroutine
  subroutine s242(a, b)
    real :: a(:), b(:)
    a = a + b * 243.5
  end subroutine
  subroutine s243(a, b)
    real :: a(:), b(:)
    a = a + b * 244.5
  end subroutine
  subroutine s244(a, b)
    real :: a(:), b(:)
    a = a + b * 245.5
  end subroutine
  subroutine s245(a, b)
    real :: a(:), b(:)
    a = a + b * 246.5
  end subroutine
  subroutine s246(a, b)
    real :: a(:), b(:)
    a = a + b * 247.5
  end subroutine
  subroutine s247(a, b)
    real :: a(:), b(:)
    a = a + b * 248.5
  end subroutine
  subroutine s248(a, b)
    real :: a(:), b(:)
    a = a + b * 249.5
  end subroutine
  subroutine s249(a, b)
    real :: a(:), b(:)
    a = a + b * 250.5
  end subroutine
  subroutine s250(a, b)
    real :: a(:), b(:)
    a = a + b * 251.5
  end subroutine
  subroutine s251(a, b)
    real :: a(:), b(:)
    a = a + b * 252.5
  end subroutine
  subroutine s252(a, b)
    real :: a(:), b(:)
    a = a + b * 253.5
  end subroutine
  subroutine s253(a, b)
    real :: a(:), b(:)
    a = a + b * 254.5
  end subroutine
  subroutine s254(a, b)
    real :: a(:), b(:)
    a = a + b * 255.5
  end subroutine
  subroutine s255(a, b)
    real :: a(:), b(:)
    a = a + b * 256.5
  end subroutine
  subroutine s256(a, b)
    real :: a(:), b(:)
    a = a + b * 257.5
  end subroutine
  subroutine s257(a, b)
    real :: a(:), b(:)
    a = a + b * 258.5
  end subroutine
  subroutine s258(a, b)
    real :: a(:), b(:)
    a = a + b * 259.5
  end subroutine
  subroutine s259(a, b)
    real :: a(:), b(:)
    a = a + b * 260.5
  end subroutine
  subroutine s260(a, b)
    real :: a(:), b(:)
    a = a + b * 261.5
  end subroutine
  subroutine s261(a, b)
    real :: a(:), b(:)
    a = a + b * 262.5
  end subroutine
  subroutine s262(a, b)
    real :: a(:), b(:)
    a = a + b * 263.5
  end subroutine
  subroutine s263(a, b)
    real :: a(:), b(:)
    a = a + b * 264.5
  end subroutine
  subroutine s264(a, b)
    real :: a(:), b(:)
    a = a + b * 265.5
  end subroutine
  subroutine s265(a, b)
    real :: a(:), b(:)
    a = a + b * 266.5
  end subroutine
  subroutine s266(a, b)
    real :: a(:), b(:)
    a = a + b * 267.5
  end subroutine
  subroutine s267(a, b)
    real :: a(:), b(:)
    a = a + b * 268.5
  end subroutine
  subroutine s268(a, b)
    real :: a(:), b(:)
    a = a + b * 269.5
  end subroutine
  subroutine s269(a, b)
    real :: a(:), b(:)
    a = a + b * 270.5
  end subroutine
  subroutine s270(a, b)
    real :: a(:), b(:)
    a = a + b * 271.5
  end subroutine
  subroutine s271(a, b)
    real :: a(:), b(:)
    a = a + b * 272.5
  end subroutine
  subroutine s272(a, b)
    real :: a(:), b(:)
    a = a + b * 273.5
  end subroutine
  subroutine s273(a, b)
    real :: a(:), b(:)
    a = a + b * 274.5
  end subroutine
  subroutine s274(a, b)
    real :: a(:), b(:)
    a = a + b * 275.5
  end subroutine
  subroutine s275(a, b)
    real :: a(:), b(:)
    a = a + b * 276.5
  end subroutine
  subroutine s276(a, b)
    real :: a(:), b(:)
    a = a + b * 277.5
  end subroutine
  subroutine s277(a, b)
    real :: a(:), b(:)
    a = a + b * 278.5
  end subroutine
  subroutine s278(a, b)
    real :: a(:), b(:)
    a = a + b * 279.5
  end subroutine
  subroutine s279(a, b)
    real :: a(:), b(:)
    a = a + b * 280.5
  end subroutine
  subroutine s280(a, b)
    real :: a(:), b(:)
    a = a + b * 281.5
  end subroutine
  subroutine s281(a, b)
    real :: a(:), b(:)
    a = a + b * 282.5
  end subroutine
  subroutine s282(a, b)
    real :: a(:), b(:)
    a = a + b * 283.5
  end subroutine
  subroutine s283(a, b)
    real :: a(:), b(:)
    a = a + b * 284.5
  end subroutine
  subroutine s284(a, b)
    real :: a(:), b(:)
    a = a + b * 285.5
  end subroutine
  subroutine s285(a, b)
    real :: a(:), b(:)
    a = a + b * 286.5
  end subroutine
  subroutine s286(a, b)
    real :: a(:), b(:)
    a = a + b * 287.5
  end subroutine
  subroutine s287(a, b)
    real :: a(:), b(:)
    a = a + b * 288.5
  end subroutine
  subroutine s288(a, b)
    real :: a(:), b(:)
    a = a + b * 289.5
  end subroutine
  subroutine s289(a, b)
    real :: a(:), b(:)
    a = a + b * 290.5
  end subroutine
  subroutine s290(a, b)
    real :: a(:), b(:)
    a = a + b * 291.5
  end subroutine
  subroutine s291(a, b)
    real :: a(:), b(:)
    a = a + b * 292.5
  end subroutine
  subroutine s292(a, b)
    real :: a(:), b(:)
    a = a + b * 293.5
  end subroutine
  subroutine s293(a, b)
    real :: a(:), b(:)
    a = a + b * 294.5
  end subroutine
  subroutine s294(a, b)
    real :: a(:), b(:)
    a = a + b * 295.5
  end subroutine
  subroutine s295(a, b)
    real :: a(:), b(:)
    a = a + b * 296.5
  end subroutine
  subroutine s296(a, b)
    real :: a(:), b(:)
    a = a + b * 297.5
  end subroutine
  subroutine s297(a, b)
    real :: a(:), b(:)
    a = a + b * 298.5
  end subroutine
  subroutine s298(a, b)
    real :: a(:), b(:)
    a = a + b * 299.5
  end subroutine
  subroutine s299(a, b)
    real :: a(:), b(:)
    a = a + b * 300.5
  end subroutine
  subroutine s300(a, b)
    real :: a(:), b(:)
    a = a + b * 301.5
  end subroutine
  subroutine s301(a, b)
    real :: a(:), b(:)
    a = a + b * 302.5
  end subroutine
  subroutine s302(a, b)
    real :: a(:), b(:)
    a = a + b * 303.5
  end subroutine
  subroutine s303(a, b)
    real :: a(:), b(:)
    a = a + b * 304.5
  end subroutine
  subroutine s304(a, b)
    real :: a(:), b(:)
    a = a + b * 305.5
  end subroutine
  subroutine s305(a, b)
    real :: a(:), b(:)
    a = a + b * 306.5
  end subroutine
  subroutine s306(a, b)
    real :: a(:), b(:)
    a = a + b * 307.5
  end subroutine
  subroutine s307(a, b)
    real :: a(:), b(:)
    a = a + b * 308.5
  end subroutine
  subroutine s308(a, b)
    real :: a(:), b(:)
    a = a + b * 309.5
  end subroutine
  subroutine s309(a, b)
    real :: a(:), b(:)
    a = a + b * 310.5
  end subroutine
  subroutine s310(a, b)
    real :: a(:), b(:)
    a = a + b * 311.5
  end subroutine
  subroutine s311(a, b)
    real :: a(:), b(:)
    a = a + b * 312.5
  end subroutine
  subroutine s312(a, b)
    real :: a(:), b(:)
    a = a + b * 313.5
  end subroutine
  subroutine s313(a, b)
    real :: a(:), b(:)
    a = a + b * 314.5
  end subroutine
  subroutine s314(a, b)
    real :: a(:), b(:)
    a = a + b * 315.5
  end subroutine
  subroutine s315(a, b)
    real :: a(:), b(:)
    a = a + b * 316.5
  end subroutine
  subroutine s316(a, b)
    real :: a(:), b(:)
    a = a + b * 317.5
  end subroutine
  subroutine s317(a, b)
    real :: a(:), b(:)
    a = a + b * 318.5
  end subroutine
  subroutine s318(a, b)
    real :: a(:), b(:)
    a = a + b * 319.5
  end subroutine
  subroutine s319(a, b)
    real :: a(:), b(:)
    a = a + b * 320.5
  end subroutine
  subroutine s320(a, b)
    real :: a(:), b(:)
    a = a + b * 321.5
  end subroutine
  subroutine s321(a, b)
    real :: a(:), b(:)
    a = a + b * 322.5
  end subroutine
  subroutine s322(a, b)
    real :: a(:), b(:)
    a = a + b * 323.5
  end subroutine
  subroutine s323(a, b)
    real :: a(:), b(:)
    a = a + b * 324.5
  end subroutine
  subroutine s324(a, b)
    real :: a(:), b(:)
    a = a + b * 325.5
  end subroutine
  subroutine s325(a, b)
    real :: a(:), b(:)
    a = a + b * 326.5
  end subroutine
  subroutine s326(a, b)
    real :: a(:), b(:)
    a = a + b * 327.5
  end subroutine
  subroutine s327(a, b)
    real :: a(:), b(:)
    a = a + b * 328.5
  end subroutine
  subroutine s328(a, b)
    real :: a(:), b(:)
    a = a + b * 329.5
  end subroutine
  subroutine s329(a, b)
    real :: a(:), b(:)
    a = a + b * 330.5
  end subroutine
  subroutine s330(a, b)
    real :: a(:), b(:)
    a = a + b * 331.5
  end subroutine
  subroutine s331(a, b)
    real :: a(:), b(:)
    a = a + b * 332.5
  end subroutine
  subroutine s332(a, b)
    real :: a(:), b(:)
    a = a + b * 333.5
  end subroutine
  subroutine s333(a, b)
    real :: a(:), b(:)
    a = a + b * 334.5
  end subroutine
  subroutine s334(a, b)
    real :: a(:), b(:)
    a = a + b * 335.5
  end subroutine
  subroutine s335(a, b)
    real :: a(:), b(:)
    a = a + b * 336.5
  end subroutine
  subroutine s336(a, b)
    real :: a(:), b(:)
    a = a + b * 337.5
  end subroutine
  subroutine s337(a, b)
    real :: a(:), b(:)
    a = a + b * 338.5
  end subroutine
  subroutine s338(a, b)
    real :: a(:), b(:)
    a = a + b * 339.5
  end subroutine
  subroutine s339(a, b)
    real :: a(:), b(:)
    a = a + b * 340.5
  end subroutine
  subroutine s340(a, b)
    real :: a(:), b(:)
    a = a + b * 341.5
  end subroutine
  subroutine s341(a, b)
    real :: a(:), b(:)
    a = a + b * 342.5
  end subroutine
  subroutine s342(a, b)
    real :: a(:), b(:)
    a = a + b * 343.5
  end subroutine
  subroutine s343(a, b)
    real :: a(:), b(:)
    a = a + b * 344.5
  end subroutine
  subroutine s344(a, b)
    real :: a(:), b(:)
    a = a + b * 345.5
  end subroutine
  subroutine s345(a, b)
    real :: a(:), b(:)
    a = a + b * 346.5
  end subroutine
  subroutine s346(a, b)
    real :: a(:), b(:)
    a = a + b * 347.5
  end subroutine
  subroutine s347(a, b)
    real :: a(:), b(:)
    a = a + b * 348.5
  end subroutine
  subroutine s348(a, b)
    real :: a(:), b(:)
    a = a + b * 349.5
  end subroutine
  subroutine s349(a, b)
    real :: a(:), b(:)
    a = a + b * 350.5
  end subroutine
  subroutine s350(a, b)
    real :: a(:), b(:)
    a = a + b * 351.5
  end subroutine
  subroutine s351(a, b)
    real :: a(:), b(:)
    a = a + b * 352.5
  end subroutine
  subroutine s352(a, b)
    real :: a(:), b(:)
    a = a + b * 353.5
  end subroutine
  subroutine s353(a, b)
    real :: a(:), b(:)
    a = a + b * 354.5
  end subroutine
  subroutine s354(a, b)
    real :: a(:), b(:)
    a = a + b * 355.5
  end subroutine
  subroutine s355(a, b)
    real :: a(:), b(:)
    a = a + b * 356.5
  end subroutine
  subroutine s356(a, b)
    real :: a(:), b(:)
    a = a + b * 357.5
  end subroutine
  subroutine s357(a, b)
    real :: a(:), b(:)
    a = a + b * 358.5
  end subroutine
  subroutine s358(a, b)
    real :: a(:), b(:)
    a = a + b * 359.5
  end subroutine
  subroutine s359(a, b)
    real :: a(:), b(:)
    a = a + b * 360.5
  end subroutine
  subroutine s360(a, b)
    real :: a(:), b(:)
    a = a + b * 361.5
  end subroutine
  subroutine s361(a, b)
    real :: a(:), b(:)
    a = a + b * 362.5
  end subroutine
  subroutine s362(a, b)
    real :: a(:), b(:)
    a = a + b * 363.5
  end subroutine
  subroutine s363(a, b)
    real :: a(:), b(:)
    a = a + b * 364.5
  end subroutine
  subroutine s364(a, b)
    real :: a(:), b(:)
    a = a + b * 365.5
  end subroutine
  subroutine s365(a, b)
    real :: a(:), b(:)
    a = a + b * 366.5
  end subroutine
  subroutine s366(a, b)
    real :: a(:), b(:)
    a = a + b * 367.5
  end subroutine
  subroutine s367(a, b)
    real :: a(:), b(:)
    a = a + b * 368.5
  end subroutine
  subroutine s368(a, b)
    real :: a(:), b(:)
    a = a + b * 369.5
  end subroutine
  subroutine s369(a, b)
    real :: a(:), b(:)
    a = a + b * 370.5
  end subroutine
  subroutine s370(a, b)
    real :: a(:), b(:)
    a = a + b * 371.5
  end subroutine
  subroutine s371(a, b)
    real :: a(:), b(:)
    a = a + b * 372.5
  end subroutine
  subroutine s372(a, b)
    real :: a(:), b(:)
    a = a + b * 373.5
  end subroutine
  subroutine s373(a, b)
    real :: a(:), b(:)
    a = a + b * 374.5
  end subroutine
  subroutine s374(a, b)
    real :: a(:), b(:)
    a = a + b * 375.5
  end subroutine
  subroutine s375(a, b)
    real :: a(:), b(:)
    a = a + b * 376.5
  end subroutine
  subroutine s376(a, b)
    real :: a(:), b(:)
    a = a + b * 377.5
  end subroutine
  subroutine s377(a, b)
    real :: a(:), b(:)
    a = a + b * 378.5
  end subroutine
  subroutine s378(a, b)
    real :: a(:), b(:)
    a = a + b * 379.5
  end subroutine
  subroutine s379(a, b)
    real :: a(:), b(:)
    a = a + b * 380.5
  end subroutine
  subroutine s380(a, b)
    real :: a(:), b(:)
    a = a + b * 381.5
  end subroutine
  subroutine s381(a, b)
    real :: a(:), b(:)
    a = a + b * 382.5
  end subroutine
  subroutine s382(a, b)
    real :: a(:), b(:)
    a = a + b * 383.5
  end subroutine
  subroutine s383(a, b)
    real :: a(:), b(:)
    a = a + b * 384.5
  end subroutine
  subroutine s384(a, b)
    real :: a(:), b(:)
    a = a + b * 385.5
  end subroutine
  subroutine s385(a, b)
    real :: a(:), b(:)
    a = a + b * 386.5
  end subroutine
  subroutine s386(a, b)
    real :: a(:), b(:)
    a = a + b * 387.5
  end subroutine
  subroutine s387(a, b)
    real :: a(:), b(:)
    a = a + b * 388.5
  end subroutine
  subroutine s388(a, b)
    real :: a(:), b(:)
    a = a + b * 389.5
  end subroutine
  subroutine s389(a, b)
    real :: a(:), b(:)
    a = a + b * 390.5
  end subroutine
  subroutine s390(a, b)
    real :: a(:), b(:)
    a = a + b * 391.5
  end subroutine
  subroutine s391(a, b)
    real :: a(:), b(:)
    a = a + b * 392.5
  end subroutine
  subroutine s392(a, b)
    real :: a(:), b(:)
    a = a + b * 393.5
  end subroutine
  subroutine s393(a, b)
    real :: a(:), b(:)
    a = a + b * 394.5
  end subroutine
  subroutine s394(a, b)
    real :: a(:), b(:)
    a = a + b * 395.5
  end subroutine
  subroutine s395(a, b)
    real :: a(:), b(:)
    a = a + b * 396.5
  end subroutine
  subroutine s396(a, b)
    real :: a(:), b(:)
    a = a + b * 397.5
  end subroutine
  subroutine s397(a, b)
    real :: a(:), b(:)
    a = a + b * 398.5
  end subroutine
  subroutine s398(a, b)
    real :: a(:), b(:)
    a = a + b * 399.5
  end subroutine
  subroutine s399(a, b)
    real :: a(:), b(:)
    a = a + b * 400.5
  end subroutine
end module
