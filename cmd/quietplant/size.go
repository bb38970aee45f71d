package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/csp"
)

// addVariables adds -n.
func addVariables(cmd *cobra.Command, n *int, usage string) {
	cmd.Flags().FuncP("variables", "n", usage, func(text string) error {
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || value != math.Trunc(value) || value < 1 || value > csp.MaxN {
			return fmt.Errorf("give a whole number from 1 to the limit of %d, such as 200 or 1e6", csp.MaxN)
		}
		*n = int(value)
		return nil
	})
}
