% quietplant format 1, rule 00100 (2-in-4)
array[1..7] of var 0..1: x;
constraint x[1] + x[2] + x[3] + x[4] = 2;
constraint x[1] + x[2] + x[5] + x[6] = 2;
solve satisfy;
