; quietplant format 1, rule 00100 (2-in-4)
(set-option :produce-models true)
(set-logic QF_LIA)
(declare-const x1 Bool)
(declare-const x2 Bool)
(declare-const x3 Bool)
(declare-const x4 Bool)
(declare-const x5 Bool)
(declare-const x6 Bool)
(declare-const x7 Bool)
(assert (= (+ (ite x1 1 0) (ite x2 1 0) (ite x3 1 0) (ite x4 1 0)) 2))
(assert (= (+ (ite x1 1 0) (ite x2 1 0) (ite x5 1 0) (ite x6 1 0)) 2))
(check-sat)
(get-value (
 x1
 x2
 x3
 x4
 x5
 x6
 x7))
