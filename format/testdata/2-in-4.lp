\ quietplant format 1, rule 00100 (2-in-4)
Minimize
 obj:
 + 0 x1
 + 0 x2
 + 0 x3
 + 0 x4
 + 0 x5
 + 0 x6
 + 0 x7
Subject To
 c1: + x1 + x2 + x3 + x4 = 2
 c2: + x1 + x2 + x5 + x6 = 2
Binary
 x1
 x2
 x3
 x4
 x5
 x6
 x7
End
