//go:build man

package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// Only the release script builds this command, so that users' binaries carry no Markdown renderer.
func init() { commands = append(commands, newMan) }

func newMan() *cobra.Command {
	return &cobra.Command{
		Use:    "man DIR",
		Hidden: true,
		Args:   operands("DIR"),
		RunE: func(cmd *cobra.Command, args []string) error {
			cmd.Root().DisableAutoGenTag = true
			header := &doc.GenManHeader{Section: "1", Source: "quietplant", Manual: "quietplant manual"}
			return doc.GenManTree(cmd.Root(), header, args[0])
		},
	}
}
