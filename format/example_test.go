package format_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/quietplant/quietplant/format"
)

func Example() {
	file, err := format.Read(strings.NewReader("p occ 6 1 0010100\n1 2 3 4 5 6 0\n"), "example")
	if err != nil {
		log.Fatal(err)
	}
	if err := format.Write(context.Background(), os.Stdout, file.Instance, format.OPB, format.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// * #variable= 7 #constraint= 1
	// * quietplant format 1, rule 0010100 (2-or-4-in-6)
	// * variables after the first 6 are auxiliary
	// +1 x1 +1 x2 +1 x3 +1 x4 +1 x5 +1 x6 -2 x7 = 2 ;
}

func ExampleClauseReader() {
	clauses, err := format.NewClauseReader(strings.NewReader("p cnf 3 2\n1 -2 0\nx2 3 0\n"), "example")
	if err != nil {
		log.Fatal(err)
	}
	for {
		clause, err := clauses.Next()
		if err != nil {
			fmt.Println(err)
			break
		}
		fmt.Printf("%+v\n", clause)
	}
	// Output:
	// {Literals:[1 -2] XOR:false Line:2}
	// {Literals:[2 3] XOR:true Line:3}
	// EOF
}
